// The shards of a listing, in the order of its results. A band is one group of shards, and holds about an
// eighth of the work before it, so --limit searches little more than it must, and the bands are few.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/search/listing/boxes.hpp"

namespace zeroword {

class ListingLayout {
 public:
  struct Entry {
    Box box;
    std::uint64_t first_shard = 0;
    std::optional<std::uint64_t> group;  // without one, each shard is a group
    std::uint64_t first_weight = 0;
    std::uint64_t weight = 1;  // of each shard
  };

  ListingLayout(const Spec& spec, const SmoothNumbers& smooth);

  const std::vector<Entry>& entries() const { return entries_; }
  // The last entry, for shards().
  const Entry& entry_of(std::uint64_t shard) const;
  std::uint64_t shards() const { return shards_; }
  std::uint64_t group_of(std::uint64_t shard) const { return entry_of(shard).group.value_or(shard); }
  std::uint64_t weight_before(std::uint64_t shard) const;
  const ThinWindows& thin_windows() const { return thin_; }

  // Whether the first cofactor has too many m to put in order, so that its ties go by shard and then by p.
  bool ties_go_by_shard() const { return ties_go_by_shard_; }
  // The first version of the plan that has these very shards.
  int version() const;

 private:
  void add_by_cofactor(BoxCutter& cutter, Range cofactors);
  void add_by_size(BoxCutter& cutter, Range cofactors);
  // The band that reaches furthest into `ends` within the budget, and at least to its start.
  std::int64_t add_longest(BoxCutter& cutter, Range ends, const std::function<Band(std::int64_t)>& band_to);
  void add(const std::vector<Box>& boxes, bool is_one_group = true);
  ListingWork budget() const;
  bool is_full() const;

  ThinWindows thin_;
  bool is_by_cofactor_;
  bool ties_go_by_shard_ = false;
  bool has_tried_thin_boxes_ = false;  // even one that was not taken may have moved the end of a band
  std::vector<Entry> entries_;
  std::uint64_t shards_ = 0;
  ListingWork work_ = 0;
};

}  // namespace zeroword

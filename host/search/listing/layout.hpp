// The shards of a listing, in the order of its results. A band is one group of shards, and holds about an
// eighth of the work before it, so --limit searches little more than it must, and the bands are few.
#pragma once

#include <cstdint>
#include <vector>

#include "host/search/listing/boxes.hpp"

namespace zeroword {

class ListingLayout {
 public:
  struct Entry {
    Box box;
    std::uint64_t first_shard = 0;
    std::uint64_t group = 0;
    std::uint64_t first_weight = 0;
    std::uint64_t weight = 1;  // of each shard
  };

  ListingLayout(const Spec& spec, const SmoothNumbers& smooth);

  const std::vector<Entry>& entries() const { return entries_; }
  // The last entry, for shards().
  const Entry& entry_of(std::uint64_t shard) const;
  std::uint64_t shards() const { return shards_; }
  std::uint64_t group_of(std::uint64_t shard) const { return is_ordered_ ? entry_of(shard).group : shard; }
  std::uint64_t weight_before(std::uint64_t shard) const;

 private:
  void add_by_cofactor(BoxCutter& cutter, Range cofactors);
  void add_by_size(BoxCutter& cutter, Range cofactors);
  // The band that reaches furthest into `ends` within the budget, and at least to its start.
  std::int64_t add_longest(BoxCutter& cutter, Range ends, const std::function<Band(std::int64_t)>& band_to);
  void add(const std::vector<Box>& boxes);
  ListingWork budget() const;
  bool is_full() const;

  bool is_ordered_;
  std::vector<Entry> entries_;
  std::uint64_t shards_ = 0;
  ListingWork work_ = 0;
};

}  // namespace zeroword

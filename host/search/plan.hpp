// How a spec is cut into numbered shards, by whichever method.
#pragma once

#include "host/search/method.hpp"

namespace zeroword {

class ShardSpace;
struct Cut;

// Immutable, cheap to copy, and safe to share between threads.
class Plan {
 public:
  // Within about a second. Throws InputError for a search that is too large, or hopeless.
  static Plan make(const Spec& spec);
  // An exhaustive plan with this cut, which must be valid.
  static Plan make(const Spec& spec, const Cut& cut);
  // The plan whose text() this is, with the same shards on every machine and in every later release.
  static Plan load(const Spec& spec, const std::string& text);
  // Whether this text numbers the shards in a way that load() no longer has. Such a search needs a new plan.
  static bool is_outdated(const Spec& spec, const std::string& text);
  std::string text() const { return partition_->text(); }

  const Spec& spec() const { return partition_->spec(); }
  std::uint64_t shards() const { return partition_->shards(); }
  std::uint64_t candidates() const { return partition_->candidates(); }
  bool candidates_are_exact() const { return partition_->candidates_are_exact(); }

  // The share of candidates() that falls to these shards: an estimate for progress and pacing, whose
  // sum over all shards is exactly candidates().
  std::uint64_t candidates_in(ShardRange range) const;
  // The leading shards of `available`, at least one, that have about this weight.
  ShardRange take(ShardRange available, double weight) const;

  const Partition& partition() const { return *partition_; }
  // Of an exhaustive plan.
  const ShardSpace& space() const;

 private:
  explicit Plan(std::shared_ptr<const Partition> partition) : partition_(std::move(partition)) {}

  std::shared_ptr<const Partition> partition_;
};

}  // namespace zeroword

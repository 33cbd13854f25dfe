#pragma once

#include <cstdint>

namespace zeroword {

// The shards first, …, end − 1 of a plan. Shard numbers stay below 2^63.
struct ShardRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
  bool empty() const { return first == end; }
  bool operator==(const ShardRange&) const = default;
};

}  // namespace zeroword

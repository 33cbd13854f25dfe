#pragma once

#include <stop_token>
#include <vector>

#include "host/primality/screen.hpp"
#include "host/search/listing/layout.hpp"
#include "host/search/results.hpp"
#include "host/search/shard_range.hpp"

namespace zeroword {

// The hits of these shards, with their proved primes. An m whose values of x lie in several shards comes from
// the one with its least x, and again from each other one in which it gives a prime.
std::vector<Hit> list_shards(const Spec& spec, const SmoothNumbers& smooth, const ListingLayout& layout,
                             ShardRange range, const Screen& screen, const std::stop_token& stop);

}  // namespace zeroword

// What the engines are tested against, and the checks that every device must pass.
#pragma once

#include <random>
#include <vector>

#include "host/search/exhaustive/checked_engine.hpp"

namespace zeroword::test {

// A plan for these flags that tests no primality.
Plan plan_for(SpecFlags flags);

// Every candidate of a spec, ascending, by plain multiplication.
std::vector<Integer> naive_candidates(const Spec& spec);
std::vector<Integer> naive_hits(const Spec& spec);
std::vector<Integer> values_of(const std::vector<Hit>& hits);

// A spec of some thousands of candidates that mixes all the conditions. Where words are wide, its fixed
// factor is made to have a hit among them.
Spec random_spec(std::mt19937_64& random);
// Of such a spec, under the planner's cut or a random one.
Plan random_plan(std::mt19937_64& random);

// Both engines find exactly the naive hits of so many seeded random specs, cut at a random shard.
void expect_naive_hits(const Device& device, int specs);
// Both engines find the same hits with room for one flag as with plenty.
void expect_overflow_loses_nothing(const Device& device);
// The engine finds the three 13-smooth hits of Bos and Friedberger's Table 1.
void expect_13_smooth_hits(const Device& device, EngineKind kind);

}  // namespace zeroword::test

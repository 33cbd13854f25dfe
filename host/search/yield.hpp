// What a candidate is worth, on the model that its words are random.
#pragma once

#include "host/search/spec.hpp"

namespace zeroword {

// That an m of this bit length has the zero words which the spec asks for.
double hit_probability(const Spec& spec, int bits_of_m);

// How many primes a hit of this bit length gives, over all its values of x.
double primes_for_hit(const Spec& spec, int bits_of_m);

// The host's time for the costliest hit, within a small factor: enough to size shards by.
double rough_seconds_for_hit(const Spec& spec);

}  // namespace zeroword

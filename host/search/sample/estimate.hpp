// What a trial is expected to yield, and the layout that makes the most of it.
#pragma once

#include "host/search/sample/bases.hpp"

namespace zeroword::sample {

// Of one trial: one window of one base. It counts a hit each time that it is found.
struct Yield {
  double flags = 0, hits = 0, primes = 0;
  double tests = 0;  // of primality
  int m_bits = 0;    // the likeliest length
  double reach = 0;  // the hits that all the bases together give
};

Yield estimate_yield(const Bases& bases);

// Throws InputError, with the reason, for a hopeless spec.
Layout choose_layout(const Spec& spec);

}  // namespace zeroword::sample

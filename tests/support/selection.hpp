// Most cross products are too large for every run, so the seed picks a part. ./run-tests takes the seed from
// the commit, so that every case has its turn.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string_view>
#include <vector>

#include "tests/support/support.hpp"

namespace zeroword::test {

// Whether ZEROWORD_SWEEP=all asks for every case.
inline bool sweeps_all() {
  const char* sweep = std::getenv("ZEROWORD_SWEEP");
  return sweep != nullptr && std::string_view(sweep) == "all";
}

// Choices with different names are independent. Two remainders of the one seed would not be, and would leave
// some pairs of cases without a turn.
inline std::mt19937_64 chance_of(std::string_view name) {
  std::vector<std::uint64_t> words(name.begin(), name.end());
  words.push_back(seed());
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

// So many of the cases, or all of them in a sweep.
template <class Case>
std::vector<Case> some_of(std::string_view name, std::vector<Case> cases, std::size_t count = 1) {
  if (sweeps_all()) return cases;
  std::ranges::shuffle(cases, chance_of(name));
  cases.erase(cases.begin() + std::min(count, cases.size()), cases.end());
  return cases;
}

// True under one seed in so many, and in a sweep.
inline bool has_turn(std::string_view name, unsigned one_in) {
  return sweeps_all() || chance_of(name)() % one_in == 0;
}

}  // namespace zeroword::test

// Strikes out the numbers 2^x·m ± 1 that have a small prime factor, without forming them. A prime divides one
// just where it divides m ± 2^−x. So each m and each 2^−x is reduced once modulo a word-sized product of
// primes, and a number then costs one multiplication for each prime. With SIMD, all but the smallest primes
// go by sieve_lanes.hpp.
#pragma once

#include <span>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword {

// A number 2^x·m ± 1 that no sieve has struck out so far.
struct Survivor {
  std::size_t hit = 0;  // the index of its m
  int x = 0;
};

// Erases some that are composite, and keeps the order. One call for many m is faster than a call for each.
void sieve_survivors(std::span<const Integer* const> values_of_m, std::vector<Survivor>& survivors, int sign);

// The x of `exponents` that survive with one m.
std::vector<int> sieve_exponents(const Integer& m, std::vector<int> exponents, int sign = -1);

}  // namespace zeroword

// Primes and scratch space for the tests of the generator.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "host/codegen/ir/interpreter.hpp"
#include "host/codegen/ir/vectors/code.hpp"
#include "host/codegen/run/check.hpp"
#include "host/codegen/run/kernel.hpp"
#include "host/codegen/run/toolchain.hpp"
#include "host/number/flint.hpp"
#include "host/number/notation.hpp"
#include "tests/support/selection.hpp"
#include "tests/support/support.hpp"

namespace zeroword::codegen {

// Bos and Friedberger, section 5.3. Word 2 of its m is 0.
inline Integer paper_prime() { return parse_number("2^384*3^154*5^5*7^22*11^6*17^3*29^3*37^2*43-1"); }

inline const Operation& reduce() { return find_operation("reduce"); }

inline std::vector<Integer> hard_primes() {
  std::vector<Integer> primes;
  for (const char* text : {
           "2^128*3^76*5^2*7-1",
           "2^256-2^224+2^192+2^96-1",
           "2^256-2^32-977",
           "2^64-59",  // no spare bit
           "2^131*3^78-1",
           "2^255-19",
           "2^127-1",  // one spare bit
           "2^64+13",
           "2^52+21",
           "2^32+15",
           "2^256+297",  // a top limb of one bit
           "2^216*3^137-1",
           "2^448-2^224-1",
           "2^521-1",
           "5*2^248-1",  // x is no multiple of the radix
           "2^64-2^32+1",
           "2^224-2^96+1",
           "3*2^189+1",  // 2^x·m + 1
           "3",
           "5",
           "65521",
           "65537",
           "2^31-1",
           "2^32-5",
           "2^52-47",
           "2^61-1"  // one limb
       }) {
    primes.push_back(parse_number(text));
  }
  primes.push_back(paper_prime());
  return primes;
}

// A number 2^x·m − 1 of that many bits; x = 1 gives an odd one of no special form.
inline Integer random_modulus(std::mt19937_64& random, int bits, int x) {
  std::vector<std::uint64_t> limbs(bits / 64 + 1);
  for (std::uint64_t& limb : limbs) limb = random();
  const Integer top = power_of_two(bits - x - 1);
  return ((top + Integer::from_limbs(limbs, 64) % top) << x) - (x == 1 ? -1 : 1);
}

inline Integer random_prime(std::mt19937_64& random, int bits, int x) {
  while (true) {
    const Integer p = random_modulus(random, bits, x);
    if (p.bits() == bits && fmpz_is_probabprime(p.raw()) != 0) return p;
  }
}

// Of either sign: mostly a small one, and else one near the largest that p allows.
inline int random_nonresidue(std::mt19937_64& random, const Integer& p) {
  const int largest = p > kLargestNonresidue ? kLargestNonresidue : static_cast<int>(p.low_word()) - 1;
  const bool is_large = random() % 4 == 0;
  for (int range = 8;; ++range) {
    const int step = static_cast<int>(random() % std::min(range, largest));
    const int n = (is_large ? largest - step : 1 + step) * (random() % 3 == 0 ? 1 : -1);
    if (fmpz_jacobi((Integer(n) % p).raw(), p.raw()) < 0) return n;
  }
}

// The default, which is 0, under two seeds in three.
inline int some_nonresidue(const Integer& p) {
  std::mt19937_64 random = test::chance_of("non-residue of " + p.hex());
  return random() % 3 == 0 ? random_nonresidue(random, p) : 0;
}

inline std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const Target& target : targets()) names.emplace_back(target.name);
  return names;
}

inline std::vector<std::string> arm_target_names() {
  std::vector<std::string> names = target_names();
  std::erase_if(names, [](const std::string& name) { return !has_guest(find_target(name)); });
  return names;
}

// GoogleTest takes no hyphen in a name.
inline std::string name_of_target_test(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

// Calls the function of that name in a compiled text.
inline Runner native_runner(const Library& library, const Function& function, const Target& target) {
  const Kernel kernel{.declaration = {.name = function.name, .parameters = function.parameters},
                      .entry = library.symbol(function.name),
                      .lanes = target.lanes,
                      .word_bits = target.word_bits};
  return [kernel](std::span<std::uint64_t* const> arguments) { kernel.run(arguments); };
}

// The interpreter takes one element at a time, unless a vector packs several.
inline int interpreted_lanes(const Function& function) {
  return function.across ? function.across->elements : 1;
}

inline void check_interpreted(const Layout& layout, const Operation& operation, const Function& function,
                              int random_cases = 16) {
  const int lanes = interpreted_lanes(function);
  const Runner run = [&](auto arguments) { interpret(function, lanes, arguments); };
  check_kernel(layout, operation, function, lanes, run, {random_cases, test::seed()});
}

class ScratchDirectory {
 public:
  ScratchDirectory() {
    std::string name = std::filesystem::temp_directory_path() / "zeroword kernels XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw Error("cannot create " + name);
    path_ = name;
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  KernelCache cache() const { return {path_, Compiler::find()}; }

 private:
  std::filesystem::path path_;
};

// The message of the exception that the call throws; empty where it throws none.
template <typename Exception = Error>
std::string failure_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Exception& error) {
    return error.what();
  }
  return "";
}

}  // namespace zeroword::codegen

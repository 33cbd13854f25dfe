// One timed kernel: a row of `bench`.
#pragma once

#include <string>
#include <string_view>

#include "host/number/integer.hpp"

namespace zeroword {

// The algorithm of an operation that is built on several kernels. Its multiplications are not counted.
inline constexpr std::string_view kLibraryAlgorithm = "library";

struct Measurement {
  Integer p;
  std::string expression;
  std::string op;         // "reduce"
  std::string target;     // "avx2"
  std::string algorithm;  // "rows"
  double ns = 0;          // per element
  double ns_low = 0;      // the interval around ns; rows whose intervals overlap are a tie
  double ns_high = 0;
  double baseline_ns = 0;   // GMP's time for the same operation and prime, in the same run
  int radix = 0;            // bits in a limb: 32 stands for radix 2^32
  int multiplications = 0;  // limb products per element, counted in the generated code
  std::string machine;      // Machine::name
  bool estimated = false;   // from a model of the processor, not from a clock
  std::string code_hash;    // of the kernel's source text, in hexadecimal

  // Whether the kernel multiplies by zero words on purpose, to show what skipping them saves.
  bool is_comparison() const { return algorithm.ends_with("-no-skip"); }
};

}  // namespace zeroword

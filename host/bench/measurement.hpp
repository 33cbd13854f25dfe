// One kernel, timed or estimated: a row of `bench`.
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

  // An estimate has these, and neither times nor a machine.
  std::string core;         // "cortex-a9"
  double cycles = 0;        // per element, like the next
  double instructions = 0;  // executed
  std::string tools;        // the versions of llvm-mca and of the compiler

  // What it is ranked by, in unit(), and the interval around that. An estimate has none.
  double figure() const { return estimated ? cycles : ns; }
  double low() const { return estimated ? cycles : ns_low; }
  double high() const { return estimated ? cycles : ns_high; }
  std::string_view unit() const { return estimated ? "estimated cycles" : "ns"; }

  // Whether it is a timed SIMD kernel in radix 2^32, where a zero word of that size pays.
  bool is_simd32() const { return !estimated && radix == 32 && target != "portable"; }
  // Whether the kernel multiplies by zero words on purpose, to show what skipping them saves.
  bool is_comparison() const { return algorithm.ends_with("-no-skip"); }
};

}  // namespace zeroword

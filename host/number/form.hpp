// A number as 2^x·m ± 1, and what the words of m look like.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/number/factors.hpp"
#include "host/number/integer.hpp"

namespace zeroword {

// The number 2^x·m + sign, with m odd.
struct Form {
  int x = 0;
  Integer m;
  int sign = -1;
  std::optional<Factors> factors;  // of m, where they are known
  std::string expression;          // parse_number() reads it back

  Integer value() const { return (m << x) + sign; }
};

// "2^384*3^154*5^5*43-1".
std::string expression_of(int x, const Factors& m, int sign = -1);

Form form_of(int x, const Factors& m, int sign = -1);

// The form of any n ≥ 2 with that sign. Where m is not smooth, the expression is the shortest of the
// product, a sum of powers of two ("2^255-19") and hexadecimal. Up to some 50 ms where m resists factoring.
Form form_of(const Integer& n, int sign);
// The same, with the sign that gives the larger x, unless that x is small and only the other m is smooth.
Form form_of(const Integer& n);

// The indices j, ascending, of the zero words strictly between the lowest and the highest word of m, where
// word j is bits word·j to word·j + word − 1, and word ≤ 64.
std::vector<int> zero_words(const Integer& m, int word);

// (−bits) mod word: the unused bits in the top word of a number of that many bits.
inline int spare_bits(int bits, int word) { return (word - bits % word) % word; }

}  // namespace zeroword

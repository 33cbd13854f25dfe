#include "host/number/bls.hpp"

#include <fmt/core.h>

#include "host/base/errors.hpp"
#include "host/number/expression.hpp"
#include "host/number/flint.hpp"
#include "host/number/notation.hpp"

namespace zeroword {

Integer BlsSeed::r() const { return z.pow(degree / 3) - z.pow(degree / 6) + 1; }
Integer BlsSeed::cofactor() const { return (z - 1).pow(2) / 3; }
Integer BlsSeed::p() const { return cofactor() * r() + z; }

BlsSeed make_bls_seed(int degree, const Integer& z) {
  if ((z.bits() - 1) * (degree / 3 + 2) > max_number_bits) refuse_large_number();
  if (z % 3 != 1) {
    throw InputError(fmt::format("a BLS{} seed is 1 modulo 3, and this one is {}{}", degree,
                                 (z % 3).decimal(), z % 3 == 2 ? "; is its sign right?" : ""));
  }
  return {degree, z};
}

std::optional<BlsSeed> bls_seed_of(const Integer& p) {
  if (p < 2) return std::nullopt;
  for (const int degree : {12, 24}) {
    // 3p = z^n − 2·z^(n−1) + …, so its nth root is within 1 of |z|.
    Integer root;
    fmpz_root(root.raw(), (p * 3).raw(), degree / 3 + 2);
    for (const Integer& size : {root - 1, root, root + 1}) {
      for (const BlsSeed& seed : {BlsSeed{degree, size}, BlsSeed{degree, -size}}) {
        if (seed.z % 3 == 1 && seed.p() == p) return seed;
      }
    }
  }
  return std::nullopt;
}

}  // namespace zeroword

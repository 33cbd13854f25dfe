// The rows of data/best_primes.csv, which the build turns into a table.
#include "host/number/published.hpp"

namespace zeroword {

std::span<const PublishedPrime> best_primes() {
  static constexpr PublishedPrime kTable[] = {
#include "best_primes.inc"
  };
  return kTable;
}

}  // namespace zeroword

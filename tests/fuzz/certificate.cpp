#include "host/primality/certificate.hpp"

#include <array>
#include <utility>

#include "host/primality/verify.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace zeroword::fuzz {
namespace {

void check_soundness(std::string_view text) {
  const CertificateCheck check = check_certificate(text);
  require(check.valid == check.reason.empty(), "a rejection gives a reason");
  require(!check.valid || flint_calls_prime(check.number), "an accepted certificate is for a prime");
}

// Mutated text seldom gets past the check that its primes divide n ± 1. This always does, and n is mostly
// composite, so that the mathematics alone must reject it.
ProofStep forgery_from(std::string_view bytes) {
  std::size_t bits = std::hash<std::string_view>()(bytes);
  const auto draw = [&](std::size_t choices) { return std::exchange(bits, bits / choices) % choices; };
  ProofStep step{.method = draw(2) == 0 ? ProofMethod::n_plus_one : ProofMethod::n_minus_one,
                 .number = 2,
                 .witness = draw(64)};
  for (const int prime : std::array{2, 3, 5, 7, 11}) {
    const std::size_t exponent = draw(prime == 2 ? 12 : 3);
    step.number *= Integer(prime).pow(exponent);
    if (prime == 2 || (exponent > 0 && draw(4) > 0)) step.primes.emplace_back(prime);
  }
  step.number += step.method == ProofMethod::n_plus_one ? -1 : 1;
  return step;
}

}  // namespace

void certificate(std::string_view text) {
  check_soundness(write_certificate({forgery_from(text)}));
  const std::string written = write_certificate(read_certificate(text));
  require(write_certificate(read_back(written, [&] { return read_certificate(written); })) == written,
          "a certificate reads back");
  check_soundness(text);
}

}  // namespace zeroword::fuzz

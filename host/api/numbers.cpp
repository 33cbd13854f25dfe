#include <fmt/core.h>

#include "host/api/boundary.hpp"
#include "host/primality/verify.hpp"

namespace zeroword::api {

std::string version() { return ZEROWORD_VERSION; }

Number public_number(const Form& form, int word) {
  const Integer p = form.value();
  return {.p = p.hex(),
          .expression = form.expression,
          .bits = p.bits(),
          .x = form.x,
          .m = form.m.hex(),
          .sign = form.sign,
          .word = word,
          .zero_words = zero_words(form.m, word)};
}

Number describe(std::string_view number, int word) {
  if (word < 8 || word > 64) throw InputError(fmt::format("--word: {} is outside the limit 8..64", word));
  return with_public_errors([&] {
    const Integer value = parse_number(number);
    if (value < 2) throw InputError("a number below 2 has no form 2^x*m - 1 or 2^x*m + 1");
    return public_number(form_of(value), word);
  });
}

Verdict verify(std::string_view number) {
  const zeroword::Verdict verdict = with_public_errors([&] { return zeroword::verify(read_number(number)); });
  Primality primality = Primality::not_prime;
  if (verdict.primality == zeroword::Primality::probable) primality = Primality::probable;
  if (verdict.primality == zeroword::Primality::proved) primality = Primality::proved;
  return {.primality = primality, .certificate = verdict.proof.certificate, .reason = verdict.reason};
}

CertificateCheck check_certificate(std::string_view certificate) {
  const auto check = with_public_errors([&] { return zeroword::check_certificate(certificate); });
  return {.valid = check.valid, .p = check.number.hex(), .reason = check.reason};
}

}  // namespace zeroword::api

// Primality of any number, and the checking of certificates. docs/searching.md gives the theorems.
#pragma once

#include <string>
#include <string_view>

#include "host/number/integer.hpp"
#include "host/number/notation.hpp"
#include "host/primality/certificate.hpp"

namespace zeroword {

enum class Primality { not_prime, probable, proved };

struct Verdict {
  Primality primality = Primality::not_prime;
  Proof proof;         // "n+1", "n-1" or "flint" with a certificate; "probable" with none; else empty
  std::string reason;  // why it is not prime ("7 divides it"), or why it is only probable; else empty
};

// Proves or refutes. The proof comes from the factors of n + 1 or n − 1 where enough are found, and else
// from FLINT, which takes seconds at 1,024 bits. Above 2,048 bits such a prime stays probable.
Verdict verify(const Integer& n);
// The same; the reason also gives the hint of the text.
Verdict verify(const WrittenNumber& number);

// Throws an InputError that names the cause unless the number is a probable prime (Baillie-PSW).
void require_probable_prime(const WrittenNumber& number);
// read_number(), then require_probable_prime(): a PRIME argument.
inline WrittenNumber read_probable_prime(std::string_view text) {
  WrittenNumber number = read_number(text);
  require_probable_prime(number);
  return number;
}

struct CertificateCheck {
  bool valid = false;
  Integer number;      // what the certificate is about
  std::string method;  // as in Proof
  std::string reason;  // why it is not valid
};

// Trusts nothing in the text. Throws InputError where it is no certificate at all, is of a later version,
// or is past the limits that bound the time of a check.
CertificateCheck check_certificate(std::string_view text);

}  // namespace zeroword

// The public interface of the zeroword library, installed as <zeroword/zeroword.hpp>. It needs C++17.
//
// A program written against this header compiles with every later release: nothing here is removed or
// changed, structs gain members only at their ends, and functions gain only parameters that have defaults.
//
// A number goes in as text in any notation of docs/searching.md, or as a published name such as "p751", and
// comes out as "0x…". Every function may be called from several threads at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword::api {

// The work failed: a missing C compiler, a full disk.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An argument is at fault. The message names it as the command line does.
class InputError : public Error {
 public:
  using Error::Error;
};

// "0.1.0".
std::string version();

// Numbers and proofs

// p = 2^x·m + sign, with m odd.
struct Number {
  std::string p;
  std::string expression;  // "2^372*3^239-1"
  int bits = 0;
  int x = 0;
  std::string m;
  int sign = -1;
  int word = 0;                 // the bits of a word
  std::vector<int> zero_words;  // the indices of those strictly inside m that are zero, ascending
};

// The form of a number of at least 2, seen in words of 8 to 64 bits. It tests no primality.
Number describe(std::string_view number, int word = 32);

enum class Primality { not_prime, probable, proved };

struct Verdict {
  Primality primality = Primality::not_prime;
  std::string certificate;  // where it is proved; docs/searching.md gives the format
  std::string reason;       // why it is not prime, or only probable
};

Verdict verify(std::string_view number);

struct CertificateCheck {
  bool valid = false;
  std::string p;       // what the certificate is about
  std::string reason;  // why it is not valid
};

// Throws InputError where the text is no certificate at all.
CertificateCheck check_certificate(std::string_view certificate);

// Searching

// Flags of `zeroword search` without their dashes: {{"primes", "3..13"}, {"word", "16"}, {"limit", "5"}}.
// They are those of a spec file, but for "hits". A switch is "true" or "false", and commas join the values
// of a flag that repeats.
using SearchFlags = std::map<std::string, std::string>;

struct Prime {
  Number number;
  std::string certificate;
  bool settled = true;  // false where "time" ran out before the candidates ahead of it were all searched
};

// Searches on the CPU, and stores nothing. Each proved prime goes to `on_prime` once, on the calling thread,
// in the order that "limit" follows, which does not depend on the machine or the threads. When "time" runs
// out, the primes that are not settled follow. The search ends when `on_prime` returns false or throws. The
// result is whether it reported every prime of the spec.
bool search(const SearchFlags& flags, const std::function<bool(const Prime&)>& on_prime);

// Fields. Their kernels are compiled with the system's C compiler, cached in $ZEROWORD_HOME, and compared
// with FLINT before they are used.

// The flags of `zeroword gen`.
struct KernelOptions {
  std::string target = "auto";
  int radix = 0;                        // 0: auto
  std::vector<std::string> algorithms;  // each "OPERATION=ALGORITHM" or "ALGORITHM"
  bool no_proof = false;                // for write_library
  int nonresidue = 0;                   // i² in Fp2; 0: as Field::quadratic says
};

// Writes the C library of docs/library.md as `zeroword gen` does, and gives the names of its files. It
// replaces no file but those of an unedited library of this name and prime.
std::vector<std::string> write_library(std::string_view prime, const std::string& directory,
                                       const std::string& name = "fp", const KernelOptions& options = {});

using Bytes = std::vector<std::uint8_t>;

// Arithmetic on many elements at once. A number is plain (not in Montgomery form), little-endian and
// bytes() long; an element of Fp2 is two numbers, re and im; an operand is any count of elements, end to
// end. Copies share one set of kernels.
class Field {
 public:
  // Fp. With the target "auto", on the kernels that are fastest for each element on this processor.
  explicit Field(std::string_view prime, const KernelOptions& options = {});
  // Fp2 = Fp(i), where i² is the options' nonresidue: by default −1 if p ≡ 3 mod 4, and else the least
  // positive non-residue.
  Field quadratic() const;

  std::size_t bytes() const;
  int degree() const;  // the numbers in an element
  std::string target() const;

  // From and to text. A number may be anything that fits bytes(), as an exponent can be.
  Bytes pack(const std::vector<std::string>& numbers) const;
  std::vector<std::string> unpack(const Bytes& numbers) const;

  // Element by element. They throw InputError where the sizes disagree, and, with the index of the element,
  // where a number is not below p.
  Bytes add(const Bytes& a, const Bytes& b) const;
  Bytes sub(const Bytes& a, const Bytes& b) const;
  Bytes mul(const Bytes& a, const Bytes& b) const;
  Bytes neg(const Bytes& a) const;
  Bytes sqr(const Bytes& a) const;
  Bytes inv(const Bytes& a) const;  // 0 gives 0
  // One number for each element is its exponent. 0^0 is 1.
  Bytes pow(const Bytes& a, const Bytes& exponents) const;
  // The even roots; 0 where there is none, and `absent` then lists those indices.
  Bytes sqrt(const Bytes& a, std::vector<std::size_t>& absent) const;

 private:
  class Kernels;
  std::shared_ptr<const Kernels> kernels_;
};

}  // namespace zeroword::api

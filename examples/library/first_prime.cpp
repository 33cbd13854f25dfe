// Finds a prime with a zero word, checks its proof, calculates modulo it, and writes its C library.
#include <iostream>
#include <zeroword/zeroword.hpp>

namespace zw = zeroword::api;

int main() try {
  zw::Prime first;
  zw::search({{"primes", "3..13"}, {"word", "16"}, {"m-bits", "100..160"}}, [&](const zw::Prime& prime) {
    first = prime;
    return false;  // one is enough
  });
  std::cout << "prime " << first.number.expression << '\n';
  std::cout << "proof " << (zw::check_certificate(first.certificate).valid ? "valid" : "invalid") << '\n';

  const zw::Field field(first.number.p);
  for (const std::string& inverse : field.unpack(field.inv(field.pack({"2", "3", "2^100"}))))
    std::cout << "inverse " << inverse << '\n';

  for (const std::string& file : zw::write_library(first.number.p, "fp"))
    std::cout << "file " << file << '\n';
} catch (const zw::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}

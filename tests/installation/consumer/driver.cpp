// Gives test_library.py every function of the public header. What compiles here must compile with every later
// release, so this file only grows.
#include <iostream>
#include <zeroword/zeroword.hpp>

namespace {

namespace zw = zeroword::api;
using Words = std::vector<std::string>;

void print(const zw::Number& n) {
  std::cout << n.p << ' ' << n.expression << ' ' << n.bits << ' ' << n.x << ' ' << n.m << ' ' << n.sign << ' '
            << n.word;
  for (const int index : n.zero_words) std::cout << ' ' << index;
  std::cout << '\n';
}

// FLAG VALUE FLAG VALUE ...
void search(const Words& words) {
  zw::SearchFlags flags;
  for (std::size_t i = 0; i < words.size(); i += 2) flags[words[i]] = words.at(i + 1);
  const bool complete = zw::search(flags, [](const zw::Prime& prime) {
    print(prime.number);
    const zw::CertificateCheck check = zw::check_certificate(prime.certificate);
    if (!check.valid || check.p != prime.number.p) throw std::logic_error(check.reason);
    return true;
  });
  std::cout << (complete ? "complete\n" : "stopped\n");
}

// PRIME TARGET, then the numbers of a and of b. For Fp and then Fp2, prints a line for each operation.
void calculate(const Words& words) {
  zw::KernelOptions options;
  options.target = words.at(1);
  const zw::Field fp(words[0], options);
  const auto middle = words.begin() + 1 + words.size() / 2;
  const zw::Bytes a = fp.pack({words.begin() + 2, middle}), b = fp.pack({middle, words.end()});
  std::cout << fp.target() << ' ' << fp.bytes() << '\n';
  for (const zw::Field& f : {fp, fp.quadratic()}) {
    const zw::Bytes exponents(b.begin(), b.begin() + b.size() / f.degree());
    std::vector<std::size_t> absent;
    for (const zw::Bytes& result : {f.add(a, b), f.sub(a, b), f.mul(a, b), f.neg(a), f.sqr(a), f.inv(a),
                                    f.pow(a, exponents), f.sqrt(a, absent)}) {
      for (const std::string& number : f.unpack(result)) std::cout << number << ' ';
      std::cout << '\n';
    }
    for (const std::size_t index : absent) std::cout << index << ' ';
    std::cout << '\n';
  }
}

void verify(const std::string& number) {
  const zw::Verdict verdict = zw::verify(number);
  if (verdict.primality == zw::Primality::proved) std::cout << verdict.certificate;
  if (verdict.primality == zw::Primality::probable) std::cout << "probable\n";
  if (verdict.primality == zw::Primality::not_prime) std::cout << "not prime: " << verdict.reason << '\n';
}

}  // namespace

int main(int count, char** given) try {
  const std::string command = given[1];
  const Words words(given + 2, given + count);
  if (command == "version") std::cout << zw::version() << '\n';
  if (command == "describe") print(zw::describe(words.at(0)));
  if (command == "verify") verify(words.at(0));
  if (command == "check") std::cout << zw::check_certificate(words.at(0)).valid << '\n';
  if (command == "search") search(words);
  if (command == "calculate") calculate(words);
  if (command == "write") zw::write_library(words.at(0), words.at(1));
} catch (const zw::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
} catch (const zw::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

#include "host/primality/certificate.hpp"

#include "host/number/factors.hpp"
#include "host/number/small_primes.hpp"
#include "host/primality/verify.hpp"
#include "tests/support/refusal.hpp"

namespace zeroword {
namespace {

CertificateCheck check_steps(const std::string& steps) {
  return check_certificate("zeroword-certificate 1\n" + steps);
}

// The witness 4 is that of the Lucas-Lehmer test. Certificates are stored, so these must always check.
TEST(Certificate, VersionOneStaysValid) {
  EXPECT_TRUE(check_steps("n+1 0x7fffffffffffffffffffffffffffffff witness 4 primes 2\n").valid);
  EXPECT_TRUE(check_steps("n-1 65537 witness 3 primes 2\n").valid);
  EXPECT_TRUE(check_steps("flint 0x3fffffffffffffffffffffffffffffffb\n").valid);
}

TEST(Certificate, ReadsAsEditorsSaveIt) {
  EXPECT_TRUE(
      check_certificate("\ufeff\r\n# Fermat\r\nzeroword-certificate\t1 \r\n\r\n  n-1 0X10001 witness 3 "
                        "primes  2 # all of n-1\r\n\r\n")
          .valid);
}

TEST(Certificate, FaultsAreNamed) {
  const std::string large = (power_of_two(89) - 1).decimal();
  const std::string parent =
      "n+1 " + (((power_of_two(89) - 1) << 2) - 1).decimal() + " witness 3 primes " + large;
  const std::pair<std::string, std::string> cases[] = {
      {"n+1 0x7ffffffffffffffff witness 4 primes 2", "does not divide n+1"},
      {"n-1 65537 witness 2 primes 2", "too small"},
      {"n-1 65537 witness 3 primes 4", "4 is not prime"},
      {"n-1 65537 witness 3 primes 2 2", "ascend"},
      {"n-1 65537 witness 3 primes 0", "ascend"},
      {"n-1 65537 witness 3 primes 2 3", "3 does not divide"},
      {"n-1 1019 witness 2 primes 2", "square root"},
      {"n+1 1 witness 3 primes 2", "below 3"},
      {"n+1 8 witness 3 primes 3", "even"},
      {"flint 0x7ffffffffffffffff", "not prime"},
      {"flint 1", "not prime"},
      {"flint 7\nflint 11", "step 2: no earlier step"},
      {parent, "no step proves"},
  };
  for (const auto& [steps, fault] : cases) {
    const CertificateCheck check = check_steps(steps);
    EXPECT_FALSE(check.valid) << steps;
    EXPECT_TRUE(test::mentions(check.reason, fault));
  }
}

TEST(Certificate, OtherTextIsRefused) {
  const std::string huge = "n+1 " + (power_of_two(16384) - 1).hex() + " witness 4 primes 2\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "no steps"},
      {"n+1 7 witness 4 primes", "line 2"},
      {"n+1 7 witness -4 primes 2", "not a decimal"},
      {"n+1 7 witness 18446744073709551620 primes 2", "64 bits"},
      {"ecpp 7", "expected"},
      {"flint " + (power_of_two(2203) - 1).hex(), "limit"},
      {huge + huge + huge + huge, "limit"},
      {std::string(1 << 20, '\n'), "1 MiB"},
  };
  for (const auto& each : cases) EXPECT_TRUE(test::is_refused([&] { check_steps(each.first); }, each.second));
  EXPECT_TRUE(
      test::is_refused([] { check_certificate("zeroword-certificate 2\nflint 7"); }, "version 1, not 2"));
  EXPECT_TRUE(test::is_refused([] { check_certificate("flint 7"); }, "expected 'zeroword-certificate 1'"));
}

TEST(Certificate, NoneHoldsForASmallComposite) {
  for (int n = 9; n < 400; n += 2) {
    if (is_prime(n)) continue;
    for (const ProofMethod method : {ProofMethod::n_plus_one, ProofMethod::n_minus_one}) {
      const Factors factors = *factor_quickly(method == ProofMethod::n_plus_one ? n + 1 : n - 1);
      for (unsigned subset = 1; subset < 1U << factors.powers().size(); ++subset) {
        ProofStep step{.method = method, .number = n};
        for (std::size_t i = 0; i < factors.powers().size(); ++i) {
          if ((subset >> i & 1) != 0) step.primes.push_back(factors.powers()[i].prime);
        }
        for (; step.number > step.witness; ++step.witness) {
          ASSERT_FALSE(check_certificate(write_certificate({step})).valid) << write_certificate({step});
        }
      }
    }
  }
}

TEST(Certificate, FailsOnceAnyNumberOrStepIsAltered) {
  const std::vector<ProofStep> steps = read_certificate(verify(parse_number("curve25519")).proof.certificate);
  ASSERT_GE(steps.size(), 2U);
  ASSERT_TRUE(check_certificate(write_certificate(steps)).valid);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (int bit = 0; bit < steps[i].number.bits(); ++bit) {
      std::vector<ProofStep> altered = steps;
      altered[i].number += power_of_two(bit);
      EXPECT_FALSE(check_certificate(write_certificate(altered)).valid) << i << ' ' << bit;
    }
    if (i == 0) continue;
    std::vector<ProofStep> shorter = steps;
    shorter.erase(shorter.begin() + i);
    EXPECT_FALSE(check_certificate(write_certificate(shorter)).valid) << i;
  }
}

}  // namespace
}  // namespace zeroword

#include "cli/report/report.hpp"

#include <gtest/gtest.h>

#include "cli/report/html.hpp"

namespace zeroword::cli {
namespace {

Measurement reduction(const char* target, int radix, const char* algorithm, double ns) {
  return {7, "7", "reduce", target, algorithm, ns, ns - 1, ns + 1, 99, radix};
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Findings, TheFrontTakesNoStepWithinATie) {
  const std::vector rows{reduction("x64", 64, "", 50), reduction("x64", 64, "", 40),
                         reduction("x64", 64, "", 39), reduction("x64", 64, "", 45),
                         reduction("x64", 64, "", 30)};
  std::vector<std::size_t> front;
  for (const TradeOff& point : pareto_front(
           {{13, &rows[4], 4}, {3, rows.data(), 0}, {3, &rows[1], 1}, {5, &rows[2], 2}, {7, &rows[3], 3}})) {
    front.push_back(point.prime);
  }
  EXPECT_EQ(front, (std::vector<std::size_t>{1, 4}));
}

TEST(Findings, SaysWhenAZeroWordBuysNothing) {
  MeasuredPrime prime{.rows = {reduction("avx2", 32, "rows", 45), reduction("avx2", 32, "rows-no-skip", 50)}};
  const std::string saving = "Skipping the zero words saves 10% of a reduction on avx2 in radix 2^32.";
  EXPECT_EQ(zero_word_verdict(prime), saving);
  prime.rows.insert(prime.rows.begin(), reduction("x64", 64, "rows", 30));
  EXPECT_EQ(zero_word_verdict(prime), saving + " They buy nothing in the fastest one, on x64 in radix 2^64.");
  prime.rows.back() = reduction("avx2", 32, "rows-no-skip", 46);
  EXPECT_EQ(zero_word_verdict(prime),
            "Skipping the zero words buys nothing measurable on avx2 in radix 2^32.");
  prime.rows.pop_back();
  EXPECT_EQ(zero_word_verdict(prime), "");
  prime.p = ((power_of_two(64) + 3) << 64) - 1;
  EXPECT_EQ(zero_word_verdict(prime), "");
  prime.p = ((power_of_two(64) + 3) << 95) - 1;
  EXPECT_EQ(zero_word_verdict(prime),
            "The zero words of m fill no whole limb in the radices measured, so they buy nothing.");
}

TEST(Report, MarksTheZeroLimbs) {
  // P-256 + 1 is ffffffff 00000001 00000000 00000000 00000001 00000000 00000000 00000000.
  const Integer p = power_of_two(256) - power_of_two(224) + power_of_two(192) + power_of_two(96) - 1;
  const std::string page =
      report_html(std::vector{Report{.primes = {{.p = p, .rows = {reduction("avx2", 32, "rows", 45)}}}}});
  EXPECT_EQ(occurrences(page, R"(<i class="zero")"), 2);
  EXPECT_EQ(occurrences(page, R"(<i class="zero" style="flex:32" title="limb 4: 0x0")"), 1);
  EXPECT_EQ(occurrences(page, R"(<i class="low")"), 3);
}

TEST(Report, TextStaysText) {
  const std::string text = "<x y=\"'&^";
  const Measurement row{7, text, text, text, text, 2, 1, 3, 4, 32};
  const MeasuredPrime prime{7, text, -1, 32, 1, 0, text, {row}};
  const Report report{{text, text, text, text}, text, {prime, prime}, text};
  const std::string page = report_html({&report, 1}) + report_html(std::vector{report, report}, {&text, 1});
  EXPECT_EQ(occurrences(page, "<x"), 0);
  EXPECT_EQ(occurrences(page, "y=\"'"), 0);
  EXPECT_GT(occurrences(page, "&#60;x y=&#34;&#39;&#38;^"), 10);
  EXPECT_EQ(occurrences(page, "nan%"), 0);
  EXPECT_EQ(html_formula("2^10*3-1"), "2<sup>10</sup>·<wbr>3&nbsp;−&nbsp;1");
}

}  // namespace
}  // namespace zeroword::cli

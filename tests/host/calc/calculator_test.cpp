// The packed rows that any client of the service may send. test_calc.py covers those that `calc` sends.
#include "host/calc/calculator.hpp"

#include "tests/host/kernels/support.hpp"
#include "tests/support/refusal.hpp"

namespace zeroword::calc {
namespace {

using namespace std::string_literals;

TEST(Calculator, TakesWholeRowsOfNumbersBelowP) {
  const kernels::ScratchDirectory scratch;
  const field::Field field(field::likeliest_plan({.p = 65521}), scratch.cache());  // 0xfff1
  const auto run = [&](const char* op, const std::string& operands, const std::vector<std::uint32_t>& pairs) {
    return Calculator(field, find_calculation(op)).run(operands, pairs, {}).values;
  };
  EXPECT_EQ(run("mul", "\3\0\5\0"s, {}), "\x0f\0"s);
  EXPECT_EQ(run("mul", "", {}), "");
  EXPECT_EQ(run("sop", "\1\0\2\0\3\0\4\0\5\0\6\0"s, {2, 1}), "\x0e\0\x1e\0"s);
  EXPECT_EQ(run("pow", "\2\0\xf3\xff"s, {}), "\x08\0"s);  // an exponent may exceed p

  EXPECT_TRUE(test::is_refused([&] { run("mul", "\3\0\5"s, {}); }, "no whole number of rows"));
  EXPECT_TRUE(test::is_refused([&] { run("mul", "\3\0\5\0"s, {1}); }, "takes no `pairs`"));
  EXPECT_TRUE(test::is_refused([&] { run("sop", "\3\0\5\0"s, {}); }, "counts 0 pairs"));
  EXPECT_TRUE(test::is_refused([&] { run("sop", "\3\0\5\0"s, {0xffffffff, 2}); }, "counts 4294967297 pairs"));
  EXPECT_TRUE(test::is_refused([&] { run("sop", "\3\0\5\0"s, {1, 0}); }, "at least one pair"));

  Calculator calculator(field, find_calculation("add"));
  calculator.run(std::string(40, '\1'), {}, {});
  EXPECT_TRUE(
      test::is_refused([&] { calculator.run("\1\0\1\0\1\0\xf1\xff"s, {}, {}); }, "number 1 of row 11"));
}

}  // namespace
}  // namespace zeroword::calc

#include "host/number/integer.hpp"

#include <random>

#include "tests/support/refusal.hpp"
#include "tests/support/support.hpp"

namespace zeroword {
namespace {

TEST(Integer, LimbsOfEveryWidthAgreeWithShifts) {
  std::mt19937_64 random(test::seed());
  for (int width = 1; width <= 64; ++width) {
    const Integer n = Integer::from_limbs(std::vector<std::uint64_t>{random(), random(), random()}, 64);
    const std::vector<std::uint64_t> limbs = n.limbs(width);
    EXPECT_EQ(Integer::from_limbs(limbs, width), n);
    for (int i = 0; i < std::ssize(limbs); ++i) ASSERT_EQ((n >> i * width) % power_of_two(width), limbs[i]);
  }
}

TEST(Integer, TextGoesBothWays) {
  EXPECT_EQ(Integer::from_text("-0xFF").decimal(), "-255");
  EXPECT_EQ(Integer::from_text("18446744073709551616").hex(), "0x10000000000000000");
  EXPECT_EQ(Integer(-255).hex(), "-0xff");
  for (const char* text : {"", "0x", "1 2", "12a", "--1"}) EXPECT_THROW(Integer::from_text(text), InputError);
}

TEST(Integer, DivisionRoundsDownAndNeverAborts) {
  EXPECT_EQ(Integer(-7) / 2, -4);
  EXPECT_EQ(Integer(-7) % 2, 1);
  EXPECT_EQ(Integer(3).inverse_mod(7), 5);
  EXPECT_THROW(Integer(1) / 0, Error);
  EXPECT_THROW(Integer(6).inverse_mod(9), Error);
}

}  // namespace
}  // namespace zeroword

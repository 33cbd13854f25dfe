#include "host/calc/ladder.hpp"

#include <algorithm>
#include <bit>

namespace zeroword::calc {
namespace {

constexpr int kWidestWindow = 6;

// At most eight bits.
unsigned bits_at(std::string_view number, int low, int count) {
  const std::size_t index = low / 8;
  unsigned pair = static_cast<unsigned char>(number[index]);
  if (index + 1 < number.size()) pair |= static_cast<unsigned char>(number[index + 1]) << 8U;
  return pair >> (low % 8) & ((1U << count) - 1);
}

// The width that takes the fewest products, in the table and in the ladder.
int window_width(int bits, bool only_odd) {
  const auto products = [&](int width) {
    return only_odd ? (1 << (width - 1)) + bits / (width + 1) : (1 << width) + bits / width;
  };
  int width = 1;
  while (width < kWidestWindow && products(width + 1) < products(width)) ++width;
  return width;
}

}  // namespace

Ladder::Ladder(const field::Field& field, const field::Functions& functions)
    : field_(field),
      functions_(functions),
      words_(functions.degree * field.element_size() / sizeof(std::uint64_t)),
      table_(field.elements(functions.degree << kWidestWindow)),
      factor_(field.elements(functions.degree)) {
  functions_.set_one(entry(0));
}

// A window starts and ends at a bit that is set in some lane. So with one exponent for all, it is odd.
void Ladder::raise(std::uint64_t* element, std::span<const std::string_view> exponents) {
  if (field_.is_in_guest()) return raise_in_one_call(element, exponents);
  any_ = exponents.front();
  bool is_shared = true;
  for (const std::string_view exponent : exponents.subspan(1)) {
    is_shared = is_shared && exponent == exponents.front();
    for (std::size_t i = 0; i < any_.size(); ++i) any_[i] = static_cast<char>(any_[i] | exponent[i]);
  }
  const std::size_t top = any_.find_last_not_of('\0');
  if (top == std::string::npos) return functions_.set_one(element);
  const int bits = static_cast<int>(8 * top + std::bit_width(static_cast<unsigned char>(any_[top])));
  const int width = window_width(bits, is_shared);
  fill_table(element, width, is_shared);

  for (int left = bits; left > 0;) {
    if (bits_at(any_, left - 1, 1) == 0) {
      functions_.sqr(element, element);
      --left;
      continue;
    }
    int count = std::min(width, left);
    count -= std::countr_zero(bits_at(any_, left - count, count));
    const int low = left - count;
    const std::uint64_t* factor =
        is_shared ? entry(bits_at(any_, low, count)) : gather(exponents, low, count);
    if (left == bits) {
      std::copy_n(factor, words_, element);
    } else {
      for (int i = 0; i < count; ++i) functions_.sqr(element, element);
      functions_.mul(element, element, factor);
    }
    left = low;
  }
}

// A message to a guest costs more than the product that it asks for.
void Ladder::raise_in_one_call(std::uint64_t* element, std::span<const std::string_view> exponents) const {
  std::vector<std::uint8_t> joined;
  for (const std::string_view exponent : exponents)
    joined.insert(joined.end(), exponent.begin(), exponent.end());
  functions_.pow(element, element, joined.data(), exponents.front().size());
}

void Ladder::fill_table(const std::uint64_t* base, int width, bool only_odd) {
  std::copy_n(base, words_, entry(1));
  for (unsigned power = 2; power < 1U << width; ++power) {
    if (power % 2 == 1) {
      functions_.mul(entry(power), entry(power - 2), entry(2));
    } else if (power == 2 || !only_odd) {
      functions_.sqr(entry(power), entry(power / 2));
    }
  }
}

const std::uint64_t* Ladder::gather(std::span<const std::string_view> exponents, int low, int count) {
  const std::size_t lanes = field_.lanes(), words = words_;
  std::uint64_t* const factor = factor_[0];
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint64_t* const power = entry(bits_at(exponents[lane], low, count));
    for (std::size_t i = lane; i < words; i += lanes) factor[i] = power[i];
  }
  return factor;
}

}  // namespace zeroword::calc

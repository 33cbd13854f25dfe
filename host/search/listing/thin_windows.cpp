#include "host/search/listing/thin_windows.hpp"

#include <algorithm>

namespace zeroword {
namespace {

// Both are part of the plan's version.
constexpr std::uint64_t kMostInTable = 1 << 19;
constexpr std::uint64_t kMostThinLookups = 1 << 24;

using Levels = std::span<const SmoothNumbers::Level>;

// Calls visit(size) for each product of these ascending primes up to `room`, with `exponents` set, until it
// returns false.
template <class Visit>
bool for_each_product(Levels levels, std::span<int> exponents, Size size, Size room, const Visit& visit) {
  if (!visit(size)) return false;
  for (std::size_t i = 0; i < levels.size() && size + levels[i].size <= room; ++i) {
    for (Size grown = size + levels[i].size; grown <= room && exponents[i] < levels[i].most;
         grown += levels[i].size) {
      ++exponents[i];
      if (!for_each_product(levels.subspan(i + 1), exponents.subspan(i + 1), grown, room, visit))
        return false;
    }
    exponents[i] = 0;
  }
  return true;
}

// 0 where they are more than `most`.
std::uint64_t count_products_up_to(Levels levels, Size room, std::uint64_t most) {
  std::vector<int> exponents(levels.size());
  std::uint64_t count = 0;
  return for_each_product(levels, exponents, 0, room, [&](Size) { return ++count <= most; }) ? count : 0;
}

Size room_of(const SmoothNumbers& smooth) { return smooth.sizes().high - smooth.sizes().low; }

}  // namespace

void ThinWindows::split() const {
  const Levels levels = smooth_.levels();
  for (__uint128_t codes = 1; inner_levels_ < levels.size(); ++inner_levels_) {
    codes *= levels[inner_levels_].most + 1;
    if (codes >> 64 != 0 ||
        count_products_up_to(levels.first(inner_levels_ + 1), room_of(smooth_), kMostInTable) == 0)
      break;
  }
  lookups_ = count_products_up_to(levels.subspan(inner_levels_), room_of(smooth_), kMostThinLookups);
}

std::uint64_t ThinWindows::lookups() const {
  std::call_once(is_split_, [&] { split(); });
  return lookups_;
}

void ThinWindows::tabulate() const {
  const Levels inner = Levels(smooth_.levels()).first(inner_levels_);
  std::vector<int> exponents(inner.size());
  std::vector<std::pair<Size, std::uint64_t>> products;
  for_each_product(inner, exponents, 0, room_of(smooth_), [&](Size size) {
    std::uint64_t code = 0;
    for (std::size_t i = inner.size(); i-- > 0;) code = code * (inner[i].most + 1) + exponents[i];
    products.emplace_back(size, code);
    return true;
  });
  std::ranges::sort(products);
  std::vector<Size> sizes;
  for (const auto& [size, code] : products) {
    sizes.push_back(size);
    exponents_.push_back(code);
  }
  sizes_ = SizeTable(std::move(sizes), room_of(smooth_) + 1);
}

void ThinWindows::for_each(std::span<const SizeWindow> windows, std::uint64_t part, std::uint64_t parts,
                           const SmoothNumbers::Visit& visit) const {
  std::call_once(is_split_, [&] { split(); });
  std::call_once(is_tabulated_, [&] { tabulate(); });
  const Levels levels = smooth_.levels();
  const Size least = smooth_.sizes().low, room = room_of(smooth_);
  std::vector<int> beyond_least(levels.size()), exponents(levels.size());

  const auto complete = [&](std::uint64_t code) {
    Integer product = smooth_.least();
    for (std::size_t i = 0; i < levels.size(); ++i) {
      int exponent = beyond_least[i];
      if (i < inner_levels_) {
        exponent = static_cast<int>(code % (levels[i].most + 1));
        code /= levels[i].most + 1;
      }
      if (exponent > 0) product *= Integer(levels[i].prime).pow(exponent);
      exponents[i] = levels[i].least + exponent;
    }
    visit(product, exponents);
  };
  std::uint64_t to_skip = part;
  const auto look_up = [&](Size outer) {
    if (to_skip-- > 0) return true;
    to_skip = parts - 1;
    for (const SizeWindow& window : windows) {
      const Size end = std::min(window.high + kSizeTolerance - least - outer, room) + 1;
      const Size start = std::min(window.low - kSizeTolerance - least - outer, end);
      for (std::uint64_t i = sizes_.count(0, start), last = sizes_.count(0, end); i < last; ++i)
        complete(exponents_[i]);
    }
    return true;
  };
  for_each_product(levels.subspan(inner_levels_), std::span(beyond_least).subspan(inner_levels_), 0, room,
                   look_up);
}

}  // namespace zeroword

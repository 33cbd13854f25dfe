// What goes between the braces of an initialiser in C.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "host/number/integer.hpp"

namespace zeroword::field {

inline std::string initialiser(const std::vector<std::string>& items, std::size_t per_line,
                               const std::string& indent) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i)
    text.append(i == 0 ? "" : ",").append(i % per_line == 0 ? "\n" + indent : " ").append(items[i]);
  return text;
}

// The same number in each lane.
inline std::string limbs_initialiser(const Integer& value, int radix, int count, int lanes = 1) {
  std::vector<std::string> items;
  for (const std::uint64_t limb : value.limbs(radix, count))
    items.insert(items.end(), lanes, fmt::format("0x{:0{}x}", limb, (radix + 3) / 4));
  return initialiser(items, radix > 32 ? 4 : 8, "    ");
}

}  // namespace zeroword::field

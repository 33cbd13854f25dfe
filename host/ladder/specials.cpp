// The table of special ladders, the fastest first.
#include <vector>

#include "host/ladder/special.hpp"

namespace zeroword::ladder {

std::span<const Special> specials() {
  static const std::vector<Special> all{};
  return all;
}

}  // namespace zeroword::ladder

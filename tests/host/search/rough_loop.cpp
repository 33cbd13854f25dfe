#include "tests/host/search/rough_loop.hpp"

#include <bit>

#include "host/search/exhaustive/core/pairs.hpp"
#include "host/search/exhaustive/core/scalar_lanes.hpp"

namespace zeroword::test {
namespace {

struct RoughLanes : ScalarLanes {
  static Real quotient(Mask among, Real a, Real b) {
    const std::uint64_t noise = std::bit_cast<std::uint64_t>(b) * 0x9e3779b97f4a7c15 >> 48;
    const double extreme = noise % 4 == 0 ? 1 : -1;
    const double error = noise % 2 == 0 ? extreme : static_cast<double>(noise) / 32768 - 1;
    return among ? nearest(a, (1 + error * 0x1p-14) / b) : 0;
  }
};

std::uint64_t run_rough(const Launch& launch, const Product* across, int across_count, const Product* each,
                        int each_count, FlagSink& sink) {
  return sieve_pairs<RoughLanes, 8, 0>(launch, across, across_count, each, each_count,
                                       [&](const Origin& origin) { sink.add(origin); });
}

}  // namespace

const InnerLoop rough_loop{[](EngineKind) { return 1; }, run_rough};

}  // namespace zeroword::test

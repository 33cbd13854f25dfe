#include "host/search/exhaustive/cover.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/search/sizes.hpp"

namespace zeroword {
namespace {

// Below this, finding a lattice takes longer than it saves.
constexpr std::size_t kFewestPointsForLattice = 100'000;

using Steps3 = std::array<Size, kMostCoveredPrimes>;

// The points (0 … length − 1, second, third).
struct Run {
  int second, third, length;
};

struct Simplex {
  std::vector<CoveredExponents> points;
  std::vector<Run> runs;
  std::vector<Factor> values;
};

Simplex make_simplex(std::span<const std::uint32_t> primes, const Steps3& steps, std::uint32_t reach) {
  const auto times = [&](std::uint64_t value, std::size_t i) {
    return i < primes.size() ? value * primes[i] : reach + 1ULL;
  };
  Simplex simplex;
  CoveredExponents e{};
  for (std::uint64_t z = 1; z <= reach; z = times(z, 2), ++e[2]) {
    e[1] = 0;
    for (std::uint64_t y = z; y <= reach; y = times(y, 1), ++e[1]) {
      e[0] = 0;
      for (std::uint64_t x = y; x <= reach; x = times(x, 0), ++e[0]) {
        simplex.points.push_back(e);
        simplex.values.push_back(
            {static_cast<std::uint32_t>(x), e[0] * steps[0] + e[1] * steps[1] + e[2] * steps[2]});
      }
      simplex.runs.push_back({e[1], e[2], e[0]});
    }
  }
  return simplex;
}

// The points with e0 + second·e1 + third·e2 ≡ 0 modulo `index`.
struct CyclicLattice {
  int index = 1, second = 0, third = 0;
};

bool meets_every_class(const Simplex& simplex, const CyclicLattice& lattice, std::vector<char>& seen) {
  seen.assign(lattice.index + 32, 0);
  for (const Run& run : simplex.runs) {
    std::memset(&seen[(run.second * lattice.second + run.third * lattice.third) % lattice.index], 1,
                run.length);
  }
  for (int i = 0; i < lattice.index; ++i) {
    if (seen[i] == 0 && (i >= 32 || seen[i + lattice.index] == 0)) return false;
  }
  return true;
}

// No lattice of simplices in three dimensions uses much more than half of each.
CyclicLattice sparsest_lattice(const Simplex& simplex, std::size_t primes) {
  const auto points = static_cast<int>(simplex.points.size());
  std::vector<char> seen;
  for (int index = primes == 3 ? std::min(points, points * 11 / 20 + 8) : points; index > 1; --index) {
    for (int second = 0; second < index; ++second) {
      for (int third = 0; third < (primes == 3 ? index : 1); ++third) {
        if (meets_every_class(simplex, {index, second, third}, seen)) return {index, second, third};
      }
    }
  }
  return {};
}

// The products below a limit that no base covers yet, one bit each.
class Uncovered {
 public:
  Uncovered(const Steps3& steps, Size limit, const Simplex& simplex) : simplex_(simplex) {
    for (int i = 0; i < kMostCoveredPrimes; ++i) extent_[i] = static_cast<int>((limit - 1) / steps[i]) + 1;
    row_bytes_ = extent_[0] / 8 + 9;
    bits_.resize(row_bytes_ * extent_[1] * extent_[2]);
    for_each_row([&](int second, int third) {
      const Size room = limit - second * steps[1] - third * steps[2];
      const int length = room > 0 ? static_cast<int>((room - 1) / steps[0]) + 1 : 0;
      std::memset(row(second, third), 0xff, length / 8);
      row(second, third)[length / 8] = (1 << length % 8) - 1;
      points_ += length;
    });
  }

  std::size_t points() const { return points_; }
  int width() const { return extent_[0]; }
  bool has(const CoveredExponents& e) { return (row(e[1], e[2])[e[0] / 8] >> e[0] % 8 & 1) != 0; }

  template <class Visit>
  void for_each_row(Visit visit) const {
    for (int third = 0; third < extent_[2]; ++third) {
      for (int second = 0; second < extent_[1]; ++second) visit(second, third);
    }
  }

  // How many of them this base covers; with `take`, they then count as covered.
  int gain(const CoveredExponents& base, bool take) {
    int count = 0;
    for (const Run& run : simplex_.runs) {
      if (base[1] + run.second >= extent_[1] || base[2] + run.third >= extent_[2]) continue;
      unsigned char* bytes = row(base[1] + run.second, base[2] + run.third) + base[0] / 8;
      std::uint64_t word = 0;
      std::memcpy(&word, bytes, sizeof word);
      const std::uint64_t inside = word & ((1ULL << run.length) - 1) << base[0] % 8;
      if (inside == 0) continue;
      count += std::popcount(inside);
      word ^= inside;
      if (take) std::memcpy(bytes, &word, sizeof word);
    }
    return count;
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  unsigned char* row(int second, int third) { return &bits_[(third * extent_[1] + second) * row_bytes_]; }

  const Simplex& simplex_;
  CoveredExponents extent_{};
  std::size_t row_bytes_ = 0, points_ = 0;
  std::vector<unsigned char> bits_;
};

CoveredExponents best_base_for(const CoveredExponents& point, const Simplex& simplex, Uncovered& uncovered) {
  CoveredExponents best = point;
  int most = 0;
  for (const CoveredExponents& offset : simplex.points) {
    const CoveredExponents base{point[0] - offset[0], point[1] - offset[1], point[2] - offset[2]};
    if (std::min({base[0], base[1], base[2]}) < 0) continue;
    if (const int gain = uncovered.gain(base, false); gain > most) {
      most = gain;
      best = base;
    }
  }
  return best;
}

}  // namespace

Cover make_cover(std::span<const std::uint32_t> primes, std::uint32_t reach, Size limit) {
  Steps3 steps{};
  for (std::size_t i = 0; i < steps.size(); ++i)
    steps[i] = i < primes.size() ? size_of(primes[i]) : kBeyondEveryWindow;
  const Simplex simplex = make_simplex(primes, steps, reach);
  Uncovered uncovered(steps, limit, simplex);
  Cover cover{simplex.values};
  const auto place = [&](const CoveredExponents& base) {
    if (uncovered.gain(base, true) > 0) cover.bases.push_back(base);
  };
  if (uncovered.points() >= kFewestPointsForLattice) {
    const CyclicLattice lattice = sparsest_lattice(simplex, primes.size());
    uncovered.for_each_row([&](int second, int third) {
      const int first =
          (lattice.index - (second * lattice.second + third * lattice.third) % lattice.index) % lattice.index;
      for (CoveredExponents base{first, second, third}; base[0] < uncovered.width(); base[0] += lattice.index)
        place(base);
    });
  }
  // This pass alone makes the cover complete, whatever the lattice did.
  uncovered.for_each_row([&](int second, int third) {
    for (CoveredExponents point{0, second, third}; point[0] < uncovered.width(); ++point[0]) {
      if (uncovered.has(point)) place(best_base_for(point, simplex, uncovered));
    }
  });
  return cover;
}

}  // namespace zeroword

#include "host/search/exhaustive/rebuild.hpp"

#include <gmp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "host/base/errors.hpp"
#include "host/number/form.hpp"
#include "host/search/exhaustive/shard_space.hpp"

namespace zeroword {
namespace {

auto key_of(const Origin& origin) { return std::tie(origin.shard, origin.multiplier, origin.exponents); }

int stride_of(const Generator& generator) { return stride_in(generator.in_tile, generator.prime); }

// Whether base·c has the spec's length and zero words. Most multiples of a flagged base do not, so this
// allocates nothing.
bool is_hit(const Spec& spec, const std::vector<std::uint64_t>& base, std::uint32_t c) {
  std::array<mp_limb_t, kMaxLimbs / 2 + 2> m{};
  auto size = static_cast<mp_size_t>(base.size());
  m[size] = mpn_mul_1(m.data(), base.data(), size, c);
  if (m[size] == 0) --size;
  const auto bits = static_cast<int>(64 * size + std::bit_width(m[size]));
  if (!spec.m_bits.contains(bits)) return false;
  int zeros = 0;
  for (int low = spec.word; low + spec.word < bits && zeros < spec.zero_words; low += spec.word) {
    const __uint128_t pair = static_cast<__uint128_t>(m[low / 64 + 1]) << 64 | m[low / 64];
    if (static_cast<std::uint64_t>(pair >> low % 64) << (64 - spec.word) == 0) ++zeros;
  }
  return zeros >= spec.zero_words;
}

class Rebuilder {
 public:
  Rebuilder(const Workload& workload, std::vector<Hit>& hits)
      : workload_(workload), space_(workload.space), spec_(space_.spec()), hits_(hits) {}

  // Returns false where the shard holds no candidate, its S1 product being too large.
  bool enter_shard(std::uint64_t shard) {
    shard_ = shard;
    outer_ = spec_.fixed;
    Integer s1_product = 1;
    workload_.index.decode(shard, [&](int g, int steps, int) {
      const Generator& generator = workload_.index.generators[g];
      outer_.multiply(generator.prime, steps * stride_of(generator));
      if (g < static_cast<int>(spec_.s1.size())) s1_product *= Integer(generator.prime).pow(steps);
    });
    outer_value_ = outer_.value();
    return s1_product.bits() <= spec_.s1_bits;
  }

  void expand(const Origin& flag) {
    Integer base = outer_value_;
    for_each_inner_power(flag, [&](const Generator& generator, int exponent) {
      if (sieve() && exponent % stride_of(generator) != 0) reject();
      base *= Integer(generator.prime).pow(exponent);
    });
    if (base.bits() > spec_.m_bits.high) return;
    const std::vector<std::uint64_t> limbs = base.limbs(64);
    const std::span<const Factor> multipliers =
        sieve() ? std::span(workload_.tile) : std::span(&workload_.multipliers[flag.multiplier], 1);
    for (const Factor& c : multipliers) {
      if (is_hit(spec_, limbs, c.value)) add_hit(flag, base, c.value);
    }
  }

  [[noreturn]] static void reject() {
    throw Error("the engine flagged something that is no candidate: the device is faulty");
  }

 private:
  bool sieve() const { return workload_.launch.engine == EngineKind::kSieve; }

  template <class Visit>
  void for_each_inner_power(const Origin& flag, Visit visit) const {
    std::uint64_t packed = flag.exponents;
    for (const Generator& generator : space_.inner_generators()) {
      visit(generator, static_cast<int>(packed % (1 << kExponentBits)));
      packed >>= kExponentBits;
    }
    if (packed != 0) reject();
  }

  void add_hit(const Origin& flag, const Integer& base, std::uint32_t c) {
    Hit hit{base * c, outer_};
    for_each_inner_power(flag, [&](const Generator& generator, int exponent) {
      hit.factors.multiply(generator.prime, exponent);
    });
    for (auto prime = spec_.primes.begin(); c != 1; ++prime) {
      int exponent = 0;
      for (; c % *prime == 0; c /= *prime) ++exponent;
      hit.factors.multiply(*prime, exponent);
    }
    if (!spec_.is_hit(hit.m, hit.factors)) return;
    hit.place.group = shard_;
    hit.zero_words = zero_words(hit.m, spec_.word);
    hits_.push_back(std::move(hit));
  }

  const Workload& workload_;
  const ShardSpace& space_;
  const Spec& spec_;
  std::vector<Hit>& hits_;
  std::uint64_t shard_ = 0;
  Factors outer_;
  Integer outer_value_;
};

}  // namespace

void rebuild_hits(const Workload& workload, ShardRange range, std::vector<Origin> flags,
                  std::vector<Hit>& hits, const std::stop_token& stop) {
  std::sort(flags.begin(), flags.end(),
            [](const Origin& a, const Origin& b) { return key_of(a) < key_of(b); });
  const auto first_new = static_cast<std::ptrdiff_t>(hits.size());
  Rebuilder rebuilder(workload, hits);
  const Origin* previous = nullptr;
  bool has_candidates = false;
  for (const Origin& flag : flags) {
    if (stop.stop_requested()) throw Interrupted();
    if (flag.shard >= range.size() || flag.multiplier >= workload.multipliers.size() ||
        (previous != nullptr && key_of(*previous) == key_of(flag))) {
      Rebuilder::reject();
    }
    if (previous == nullptr || previous->shard != flag.shard) {
      has_candidates = rebuilder.enter_shard(range.first + flag.shard);
    }
    if (has_candidates) rebuilder.expand(flag);
    previous = &flag;
  }
  // The sieve's bases overlap, within a shard.
  std::sort(hits.begin() + first_new, hits.end(), [](const Hit& a, const Hit& b) { return a.m < b.m; });
  hits.erase(std::unique(hits.begin() + first_new, hits.end(),
                         [](const Hit& a, const Hit& b) { return a.m == b.m; }),
             hits.end());
}

}  // namespace zeroword

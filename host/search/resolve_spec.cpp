// From flags to a valid spec, with the preset and the defaults applied.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/search/feasibility.hpp"
#include "host/search/presets.hpp"
#include "host/search/spec.hpp"
#include "host/search/spec_text.hpp"

namespace zeroword {
namespace {

constexpr Range kPaperBits{353, 479};

class SpecResolver {
 public:
  explicit SpecResolver(const SpecFlags& flags) : flags_(with_preset(flags)) {
    for (const auto& [name, value] : flags_) {
      if (std::find(kSpecFlagNames.begin(), kSpecFlagNames.end(), name) == kSpecFlagNames.end()) {
        throw InputError(fmt::format("--{} is not a setting of a search", excerpt_of(name)));
      }
    }
  }

  ResolvedSpec resolve() {
    read_factors();
    read_words();
    read_conditions_on_p();
    const std::string fixed_as_given = spec_.fixed.text();
    absorb_least_exponents();
    read_m_bits();
    settle_s1();
    require_feasible(spec_, fmt::format("--m-bits {}{}", spec_.m_bits.text(),
                                        given("m-bits") ? "" : " (the default here)"));
    read_method();
    describe(fixed_as_given);
    if (spec_.hits_only) forget_conditions_on_p();
    return {spec_, settings_, warnings_};
  }

 private:
  bool given(const char* name) const { return flags_.contains(name); }
  std::string text(const char* name, const char* otherwise) const {
    return given(name) ? flags_.at(name) : otherwise;
  }

  int number(const char* name, Range allowed, int otherwise) const {
    if (!given(name)) return otherwise;
    return static_cast<int>(parse_whole_number(flags_.at(name), std::string("--") + name, allowed));
  }

  // Whether the flag has its second value; the first is the default.
  bool choice(const char* name, const char* first, const char* second) const {
    const std::string value = text(name, first);
    if (value == first || value == second) return value == second;
    throw InputError(fmt::format("--{}: '{}' is neither {} nor {}", name, excerpt_of(value), first, second));
  }

  bool x_is_bounded() const { return text("x", "any") != "any"; }
  bool wants_words() const { return spec_.zero_words + spec_.free_words > 0; }

  void read_factors() {
    if (!given("primes") && !given("fixed") && !given("cofactor")) {
      throw InputError(
          "say what m is made of: give --primes (such as --primes 3..19), --fixed, --cofactor or --preset");
    }
    if (given("primes")) spec_.primes = parse_prime_list(flags_.at("primes"), "--primes");
    if (given("s1")) spec_.s1 = parse_prime_list(flags_.at("s1"), "--s1");
    // A free prime already takes every exponent.
    std::erase_if(spec_.s1, [&](std::uint32_t prime) { return is_free(prime); });
    if (spec_.primes.size() + spec_.s1.size() > kMostPrimesInSpec) {
      throw InputError("--primes and --s1 together hold more than the limit of 1,024 primes");
    }
    spec_.s1_bits = number("s1-bits", {1, kEveryLength.high}, 64);
    if (given("s1-bits") && !given("s1")) warnings_.emplace_back("--s1-bits has no effect without --s1");
    if (given("fixed")) spec_.fixed = parse_fixed_factor(flags_.at("fixed"));
    if (given("cofactor")) spec_.cofactor = parse_cofactor(flags_.at("cofactor"));
    if (given("exponent")) spec_.exponents = parse_exponent_bounds(flags_.at("exponent"));
    spec_.squarefree = choice("squarefree", "false", "true");
  }

  bool is_free(std::uint32_t prime) const {
    return std::binary_search(spec_.primes.begin(), spec_.primes.end(), prime);
  }

  void read_words() {
    spec_.free_words = number("free-words", {0, kMostBitsWithZeroWords / 8}, 0);
    spec_.zero_words =
        number("zero-words", {0, kMostBitsWithZeroWords / 8}, spec_.cofactor || spec_.free_words > 0 ? 0 : 1);
    spec_.word = number("word", {8, 64}, wants_words() ? 32 : 64);
    spec_.hits_only = choice("hits", "false", "true");
  }

  void read_conditions_on_p() {
    spec_.x = parse_exponent_list(text("x", "any"));
    spec_.x_step = wants_words() && !given("x") ? spec_.word : 1;
    if (given("balance") ? flags_.at("balance") != "any" : wants_words()) {
      spec_.balance = number("balance", {0, kEveryExponent.high}, 10);
    }
    spec_.bits = given("bits") ? parse_range(flags_.at("bits"), "--bits", kEveryLength) : kEveryLength;
    spec_.spare_bits = number("spare-bits", {0, spec_.word - 1}, 0);
    if (given("residue")) spec_.residues = parse_residues(flags_.at("residue"));
    spec_.sign = text("sign", "") == "1" || choice("sign", "-1", "+1") ? 1 : -1;
    if (spec_.hits_only) return;
    if (!x_is_bounded() && !spec_.balance && !given("bits")) {
      throw InputError(
          "nothing bounds x: give --x A..B, --bits A..B or --balance N, or --hits to test no primality");
    }
    const auto unaligned = [&](const Range& range) {
      return range.low != range.high || range.low % spec_.word != 0;
    };
    if (wants_words() && given("x") && std::any_of(spec_.x.begin(), spec_.x.end(), unaligned)) {
      warnings_.push_back(
          fmt::format("--x: where x is not a multiple of {}, a word of m is not a word of p {} 1", spec_.word,
                      spec_.sign < 0 ? '+' : '-'));
    }
  }

  void forget_conditions_on_p() {
    spec_.x.clear();
    spec_.x_step = 1;
    spec_.balance.reset();
    spec_.bits = kEveryLength;
    spec_.spare_bits = 0;
    spec_.residues.clear();
    spec_.sign = -1;
  }

  // With a cofactor it would change which cofactors count, since the power may come from there.
  void absorb_least_exponents() {
    for (const auto& [prime, bound] : spec_.exponents) {
      if (spec_.cofactor || !is_free(prime)) continue;
      spec_.fixed.multiply(prime, std::max(0, static_cast<int>(bound.low) - exponent_in(spec_.fixed, prime)));
      if (spec_.fixed.value().bits() > kEveryLength.high) {
        throw InputError("--exponent: these least exponents take more than the limit of 8,192 bits");
      }
    }
  }

  void read_m_bits() {
    const int limit = spec_.zero_words > 0 ? kMostBitsWithZeroWords : static_cast<int>(kEveryLength.high);
    if (given("m-bits")) {
      spec_.m_bits = parse_range(flags_.at("m-bits"), "--m-bits", {1, limit});
      return;
    }
    const Range lengths = lengths_from_factors(spec_);
    const bool bounded_by_p = (x_is_bounded() && spec_.balance) || given("bits");
    if (!bounded_by_p && lengths.high > (spec_.primes.empty() ? 4 * kEveryLength.high : limit)) {
      spec_.m_bits = kPaperBits;
      return;
    }
    spec_.m_bits = bounded_by_p ? lengths_with_an_exponent() : lengths;
    // Where the two do not meet, the check of feasibility says why.
    const Range both{std::max(spec_.m_bits.low, lengths.low), std::min(spec_.m_bits.high, lengths.high)};
    if (!both.empty()) spec_.m_bits = both;
    if (spec_.m_bits.high > limit) {
      throw InputError(
          fmt::format("these flags imply --m-bits {}, past the limit of {} bits{}; give --m-bits",
                      spec_.m_bits.text(), limit, spec_.zero_words > 0 ? " for zero words" : ""));
    }
  }

  Range lengths_with_an_exponent() const {
    Range range{1, kEveryLength.high};
    while (!range.empty() && !spec_.has_exponent_for(static_cast<int>(range.low))) ++range.low;
    if (range.empty())
      throw InputError("no x and no m meet --x, --balance, --bits, --spare-bits and --residue together");
    while (!spec_.has_exponent_for(static_cast<int>(range.high))) --range.high;
    return range;
  }

  // S1 primes that cannot occur are dropped, and a bound that cannot bind makes them free primes.
  void settle_s1() {
    std::erase_if(spec_.s1, [&](std::uint32_t prime) { return Integer(prime).bits() > spec_.s1_bits; });
    if (spec_.s1_bits > spec_.m_bits.high - spec_.fixed.value().bits()) {
      spec_.primes.insert(spec_.primes.end(), spec_.s1.begin(), spec_.s1.end());
      std::sort(spec_.primes.begin(), spec_.primes.end());
      spec_.s1.clear();
      absorb_least_exponents();
    }
    if (spec_.s1.empty()) spec_.s1_bits = 64;
  }

  void read_method() {
    spec_.method =
        choose_method(spec_, text("engine", "auto"), given("limit") || given("time") || given("seed"));
    const std::int64_t seed =
        parse_whole_number(text("seed", "1"), "--seed", {0, std::numeric_limits<std::int64_t>::max()});
    if (spec_.is_endless()) {
      spec_.seed = seed;
      warnings_.push_back(fmt::format(
          "engine {} is not exhaustive: it finds some results, not all{}", spec_.flags().at("engine"),
          given("limit") || given("time") ? "" : ", and without --limit or --time it runs until Ctrl-C"));
    }
    const bool by_size = choice("order", "cofactor", "size");
    if (by_size && spec_.method == Method::kListing) spec_.order = Order::kSize;
    if (by_size && spec_.method != Method::kListing)
      warnings_.emplace_back("--order has no effect with this engine");
  }

  void describe(const std::string& fixed) {
    const auto add = [&](const char* name, std::string value) {
      settings_.push_back({name, value.empty() ? "none" : std::move(value), !given(name)});
    };
    add("primes", prime_list_text(spec_.primes));
    if (given("s1")) add("s1", prime_list_text(spec_.s1));
    if (!spec_.s1.empty()) add("s1-bits", std::to_string(spec_.s1_bits));
    add("fixed", fixed);
    if (spec_.cofactor) add("cofactor", spec_.cofactor->text());
    if (given("exponent")) add("exponent", exponent_bounds_text(spec_.exponents));
    if (spec_.squarefree) add("squarefree", "true");
    add("m-bits", spec_.m_bits.text());
    add("word", std::to_string(spec_.word));
    add("zero-words", std::to_string(spec_.zero_words));
    if (given("free-words")) add("free-words", std::to_string(spec_.free_words));
    if (spec_.hits_only) {
      add("hits", "true");
    } else {
      add("x", spec_.x_step > 1 ? fmt::format("multiples of {}", spec_.x_step)
               : x_is_bounded() ? exponent_list_text(spec_.x)
                                : "any");
      add("balance", spec_.balance ? std::to_string(*spec_.balance) : "any");
      if (given("bits")) add("bits", spec_.bits.text());
      add("spare-bits", std::to_string(spec_.spare_bits));
      if (given("residue")) add("residue", residues_text(spec_.residues));
      add("sign", spec_.sign < 0 ? "-1" : "+1");
    }
    if (spec_.cofactor || spec_.order == Order::kSize)
      add("order", spec_.order == Order::kSize ? "size" : "cofactor");
    if (!spec_.is_endless()) return;
    add("engine", spec_.flags().at("engine"));
    add("seed", std::to_string(spec_.seed));
  }

  SpecFlags flags_;
  Spec spec_;
  std::vector<SpecSetting> settings_;
  std::vector<std::string> warnings_;
};

}  // namespace

ResolvedSpec resolve_spec(const SpecFlags& flags) { return SpecResolver(flags).resolve(); }

}  // namespace zeroword

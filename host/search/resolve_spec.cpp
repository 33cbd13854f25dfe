// From flags to a valid spec, with the preset and the defaults applied. A default supplies what the flags
// leave open, and never narrows what they ask for.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/number/form.hpp"
#include "host/search/census.hpp"
#include "host/search/feasibility.hpp"
#include "host/search/implied_bounds.hpp"
#include "host/search/presets.hpp"
#include "host/search/spec.hpp"
#include "host/search/spec_text.hpp"
#include "host/search/yield.hpp"

namespace zeroword {
namespace {

constexpr Range kPaperBits{353, 479};
constexpr int kPaperBalance = 10;
constexpr int kPaperWord = 32;
constexpr int kPaperS1Bits = 64;

class SpecResolver {
 public:
  // `flags` are the user's own, over those of the preset.
  SpecResolver(const SpecFlags& own, SpecFlags flags) : own_(own), flags_(std::move(flags)) {
    for (const auto& [name, value] : flags_) {
      if (std::find(kSpecFlagNames.begin(), kSpecFlagNames.end(), name) == kSpecFlagNames.end()) {
        throw InputError(fmt::format("--{} is not a setting of a search", excerpt_of(name)));
      }
    }
  }

  ResolvedSpec resolve(bool is_stored) {
    read_factors();
    read_words();
    read_conditions_on_p();
    const Spec as_given = spec_;
    require_consistent(spec_);
    if (!is_stored) apply_implied_bounds(spec_);
    absorb_least_exponents();
    read_s1_bits();
    read_balance();
    if (!is_stored) require_bound_on_x();
    read_sizes();
    settle_s1();
    require_feasible(spec_, fmt::format("--m-bits {}{}", spec_.m_bits.text(),
                                        given("m-bits") ? "" : " (the default here)"));
    read_method();
    if (!is_stored) {
      warn_of_cuts();
      warn_of_idle_flags(as_given);
      if (given("preset")) unreached_ = count_unreached();
    }
    describe(as_given);
    if (spec_.hits_only) forget_conditions_on_p();
    return {spec_, settings_, warnings_};
  }

  // After resolve(), with a preset: how many values of the user's own --x, --bits and --m-bits cannot occur.
  std::int64_t unreached() const { return unreached_; }

 private:
  bool given(const char* name) const { return flags_.contains(name); }
  bool is_own(const char* name) const { return own_.contains(name); }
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
    if (given("fixed")) spec_.fixed = parse_fixed_factor(flags_.at("fixed"));
    if (given("cofactor")) spec_.cofactor = parse_cofactor(flags_.at("cofactor"));
    if (given("exponent")) spec_.exponents = parse_exponent_bounds(flags_.at("exponent"));
    spec_.squarefree = choice("squarefree", "false", "true");
  }

  bool is_free(std::uint32_t prime) const {
    return std::binary_search(spec_.primes.begin(), spec_.primes.end(), prime);
  }

  // Zero words are what a search is for, unless its flags spell out the m that it wants.
  int default_zero_words() const {
    if (spec_.cofactor || spec_.free_words > 0) return 0;
    const std::string engine = text("engine", "auto");
    if (spec_.hits_only || engine == "sieve" || engine == "sample" || !spec_.s1.empty()) return 1;
    if (spec_.primes.empty()) {
      const Integer m = spec_.fixed.value();
      const bool has_one = !zero_words(m, number("word", {8, 64}, kPaperWord)).empty();
      return has_one && m.bits() <= kMostBitsWithZeroWords ? 1 : 0;
    }
    // The powers of one prime are a few hundred, where a zero word takes some 10^8.
    const bool is_one_power = spec_.primes.size() == 1 && !given("fixed") && !given("word");
    return is_one_power && (x_is_bounded() || given("bits")) ? 0 : 1;
  }

  void read_words() {
    spec_.hits_only = choice("hits", "false", "true");
    spec_.free_words = number("free-words", {0, kMostBitsWithZeroWords / 8}, 0);
    spec_.zero_words = number("zero-words", {0, kMostBitsWithZeroWords / 8}, default_zero_words());
    spec_.word = number("word", {8, 64}, wants_words() ? kPaperWord : 64);
  }

  void read_conditions_on_p() {
    spec_.x = parse_exponent_list(text("x", "any"));
    spec_.x_step = wants_words() && !given("x") ? spec_.word : 1;
    spec_.bits = given("bits") ? parse_range(flags_.at("bits"), "--bits", kEveryLength) : kEveryLength;
    spec_.spare_bits = number("spare-bits", {0, spec_.word - 1}, 0);
    if (given("residue")) spec_.residues = parse_residues(flags_.at("residue"));
    spec_.sign = text("sign", "") == "1" || choice("sign", "-1", "+1") ? 1 : -1;
    if (!spec_.hits_only) return;
    spec_.spare_bits = 0;
    spec_.residues.clear();
    spec_.sign = -1;
  }

  // The default has room for each power that --exponent names. One beyond any m stands for no bound.
  void read_s1_bits() {
    double least = 0, most_beyond = 0;
    for (const auto& [prime, bound] : spec_.exponents) {
      if (!std::ranges::binary_search(spec_.s1, prime)) continue;
      const auto bits_of = [&, base = prime](std::int64_t exponent) {
        return static_cast<double>(std::max<std::int64_t>(0, exponent - exponent_in(spec_.fixed, base))) *
               std::log2(base);
      };
      least += bits_of(bound.low);
      if (bits_of(bound.high) <= kMostBitsWithZeroWords)
        most_beyond = std::max(most_beyond, bits_of(bound.high) - bits_of(bound.low));
    }
    const double needed = std::clamp<double>(least + most_beyond + 1, kPaperS1Bits, kEveryLength.high);
    spec_.s1_bits = number("s1-bits", {1, kEveryLength.high}, static_cast<int>(needed));
  }

  int most_bits_of_m() const {
    return spec_.zero_words > 0 ? kMostBitsWithZeroWords : static_cast<int>(kEveryLength.high);
  }
  bool factors_bound_m() const {
    return spec_.primes.empty() || lengths_from_factors(spec_).high <= most_bits_of_m();
  }

  // The default ties x and m together only where the flags leave one of them open.
  void read_balance() {
    const bool both_are_bounded = given("bits") || (x_is_bounded() && (given("m-bits") || factors_bound_m()));
    if (given("balance") ? flags_.at("balance") != "any" : wants_words() && !both_are_bounded)
      spec_.balance = number("balance", {0, kEveryExponent.high}, kPaperBalance);
  }

  void require_bound_on_x() const {
    if (!spec_.hits_only && !x_is_bounded() && !spec_.balance && !given("bits")) {
      throw InputError(
          "nothing bounds x: give --x A..B, --bits A..B or --balance N, or --hits to test no primality");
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

  void read_sizes() {
    if (given("m-bits")) spec_.m_bits = parse_range(flags_.at("m-bits"), "--m-bits", {1, most_bits_of_m()});
    widen_s1();
    const Range lengths = lengths_from_factors(spec_);
    const Range asked = !given("m-bits") ? lengths
                                         : Range{std::max(lengths.low, spec_.m_bits.low),
                                                 std::min(lengths.high, spec_.m_bits.high)};
    if (given("m-bits") || factors_bound_m()) widen_balance(asked);
    if (spec_.x_step > 1 && lengths_with_an_exponent(asked).empty()) spec_.x_step = 1;
    longest_asked_ = asked.high;
    if (!given("m-bits")) derive_m_bits(lengths);
    if (!given("balance") && !spec_.balance && wants_words() && !spec_.hits_only) keep_idle_balance();
  }

  // Where the paper's balance cuts nothing, the search is the one that names it, and has the same job.
  void keep_idle_balance() {
    for (auto bits = static_cast<int>(spec_.m_bits.low); bits <= spec_.m_bits.high; ++bits) {
      const auto is_far = [&](int x) { return std::abs(x - bits) > kPaperBalance; };
      if (std::ranges::any_of(spec_.exponents_for(bits), is_far)) return;
    }
    spec_.balance = kPaperBalance;
  }

  // Without free primes, only the S1 primes can bring m to a size that the flags name.
  void widen_s1() {
    if (given("s1-bits") || spec_.s1.empty() || !spec_.primes.empty()) return;
    std::int64_t longest = given("m-bits") ? spec_.m_bits.high : 0;
    if (!given("m-bits") && x_is_bounded() && (given("bits") || spec_.balance))
      longest = lengths_with_an_exponent({1, most_bits_of_m()}).high;
    const std::int64_t lacking = std::max<std::int64_t>(0, longest - lengths_from_factors(spec_).high);
    spec_.s1_bits = static_cast<int>(std::min(spec_.s1_bits + lacking, kEveryLength.high));
  }

  // Every length that is asked for gets a multiple of the word. The paper's window keeps the paper's search.
  void widen_balance(Range lengths) {
    if (given("balance") || !spec_.balance || spec_.x_step == 1 || spec_.m_bits == kPaperBits) return;
    for (auto bits = std::max<std::int64_t>(lengths.low, spec_.word); bits <= lengths.high; ++bits) {
      const std::int64_t rest = bits % spec_.word;
      if (std::min(rest, spec_.word - rest) > kPaperBalance) spec_.balance = spec_.word / 2;
    }
  }

  void derive_m_bits(Range lengths) {
    const bool bounded_by_p = (x_is_bounded() && spec_.balance) || given("bits");
    if (!bounded_by_p && !factors_bound_m()) {
      if (x_is_bounded() || (!wants_words() && !spec_.hits_only)) {
        throw InputError(fmt::format("nothing bounds the size of m: give --bits A..B or --m-bits A..B{}",
                                     x_is_bounded() ? ", or --balance N" : ""));
      }
      spec_.m_bits = kPaperBits;
      longest_asked_ = kPaperBits.high;
      return;
    }
    spec_.m_bits = bounded_by_p ? lengths_with_an_exponent({1, kEveryLength.high}) : lengths;
    if (spec_.m_bits.empty())
      throw InputError("no x and no m meet --x, --balance, --bits, --spare-bits and --residue together");
    // Where the two do not meet, the check of feasibility says why.
    const Range both{std::max(spec_.m_bits.low, lengths.low), std::min(spec_.m_bits.high, lengths.high)};
    if (!both.empty()) spec_.m_bits = both;

    const std::string limit = fmt::format("the limit of {} bits{}", most_bits_of_m(),
                                          spec_.zero_words > 0 ? " for zero words" : "");
    if (spec_.m_bits.low > most_bits_of_m())
      throw InputError(fmt::format("these flags imply --m-bits {}, past {}", spec_.m_bits.text(), limit));
    if (spec_.m_bits.high > most_bits_of_m()) {
      warnings_.push_back(fmt::format("these flags imply --m-bits {}; every m past {} is left out",
                                      spec_.m_bits.text(), limit));
      spec_.m_bits.high = most_bits_of_m();
    }
    const std::int64_t longest_in_p = std::max<std::int64_t>(1, kEveryLength.high - spec_.x.front().low);
    if (!spec_.hits_only && spec_.m_bits.contains(longest_in_p)) spec_.m_bits.high = longest_in_p;
  }

  Range lengths_with_an_exponent(Range range) const {
    range.high = std::min(range.high, kEveryLength.high);
    while (!range.empty() && !spec_.has_exponent_for(static_cast<int>(range.low))) ++range.low;
    if (range.empty()) return {1, 0};
    while (!spec_.has_exponent_for(static_cast<int>(range.high))) --range.high;
    return range;
  }

  // S1 primes that cannot occur are dropped, and a bound that cannot bind makes them free primes.
  void settle_s1() {
    if (std::erase_if(spec_.s1, [&](std::uint32_t prime) { return Integer(prime).bits() > spec_.s1_bits; }))
      warnings_.push_back(fmt::format("--s1-bits {} leaves out the longer primes of --s1", spec_.s1_bits));
    if (spec_.s1_bits > spec_.m_bits.high - spec_.fixed.value().bits()) {
      spec_.primes.insert(spec_.primes.end(), spec_.s1.begin(), spec_.s1.end());
      std::sort(spec_.primes.begin(), spec_.primes.end());
      spec_.s1.clear();
      absorb_least_exponents();
    }
    if (spec_.s1.empty()) spec_.s1_bits = kPaperS1Bits;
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
    if (choice("order", "cofactor", "size") && spec_.method == Method::kListing) spec_.order = Order::kSize;
  }

  void warn_of_cuts() {
    warn_of_longest_p();
    if (is_own("cofactor") && !is_own("m-bits") && !is_own("bits") && !is_own("balance")) warn_of_cofactors();
    if (spec_.hits_only) return;
    if (!given("zero-words") && spec_.zero_words > 0) warn_of_hopeless_zero_word();
    const auto unaligned = [&](const Range& range) {
      return range.low != range.high || range.low % spec_.word != 0;
    };
    if (wants_words() && spec_.x_step == 1 && std::ranges::any_of(spec_.x, unaligned)) {
      warnings_.push_back(
          fmt::format("--x: where x is not a multiple of {}, a word of m is not a word of p {} 1", spec_.word,
                      spec_.sign < 0 ? '+' : '-'));
    }
  }

  void warn_of_longest_p() {
    if (spec_.hits_only || given("bits")) return;
    const std::int64_t apart = spec_.balance.value_or(2 * kEveryLength.high);
    const std::int64_t x = std::min(spec_.x.back().high, longest_asked_ + apart);
    const std::int64_t bits = std::min(longest_asked_, x + apart);
    if (x + bits <= kEveryLength.high || (bits == 1 && spec_.sign < 0)) return;
    warnings_.push_back(fmt::format(
        "these flags allow a p of {} bits; every p past the limit of 8,192 bits is left out", x + bits));
  }

  void warn_of_cofactors() {
    const Integer fits = (power_of_two(static_cast<int>(spec_.m_bits.high)) - 1) / spec_.fixed.value();
    const auto [first, last] = *spec_.cofactor;
    if (fits >= last) return;
    warnings_.push_back(fmt::format("--cofactor: only {} of the {} values fit, since m has at most {} bits",
                                    ((fits - first + 2) / 2).decimal(), (last - first) / 2 + 1,
                                    spec_.m_bits.high));
  }

  void warn_of_hopeless_zero_word() {
    constexpr std::size_t kPrimesEnoughForHits = 16;
    if (spec_.primes.size() + spec_.s1.size() == 0 || spec_.primes.size() >= kPrimesEnoughForHits) return;
    const std::vector<double> census = estimate_census(spec_);
    double hits = 0;
    for (int bits = 0; bits < std::ssize(census); ++bits) hits += census[bits] * hit_probability(spec_, bits);
    if (hits >= 0.01) return;
    warnings_.push_back(
        fmt::format("by default m needs a zero word of {} bits, and an estimated {:.1g} of these have one; "
                    "--zero-words 0 takes every m",
                    spec_.word, hits));
  }

  void warn_of_idle_flags(const Spec& as_given) {
    const auto idle = [&](const char* name, bool is_idle, const char* why) {
      if (is_own(name) && is_idle) warnings_.push_back(fmt::format("--{} has no effect {}", name, why));
    };
    for (const char* name : {"residue", "spare-bits", "sign"})
      idle(name, spec_.hits_only, "with --hits: it is a condition on p, and is ignored");
    // These count with --hits only where they set the length of m.
    const bool sets_m = !given("m-bits") && (given("bits") || (x_is_bounded() && spec_.balance));
    for (const char* name : {"x", "bits", "balance"})
      idle(name, spec_.hits_only && !sets_m, "with --hits here: it is a condition on p, and is ignored");
    idle("s1", as_given.s1.empty(), "here: all its primes are in --primes, and so are free");
    idle("s1-bits", !given("s1"), "without --s1");
    idle("seed", !spec_.is_endless(), "here: only the engines lattice and sample are seeded");
    idle("order", spec_.method != Method::kListing, "with this engine");
    idle("order", spec_.method == Method::kListing && spec_.order == Order::kCofactor && !spec_.cofactor,
         "without --cofactor, unless it is size");
    const auto cannot_occur = [&](const auto& bound) {
      const std::uint32_t prime = bound.first;
      return !is_free(prime) && !std::ranges::binary_search(as_given.s1, prime) &&
             (!as_given.cofactor || as_given.cofactor->high < prime) &&
             bound.second.high > exponent_in(as_given.fixed, prime);
    };
    idle("exponent", std::ranges::any_of(as_given.exponents, cannot_occur),
         "on a prime that is in none of --primes, --s1 and --cofactor: it bounds, and adds no factor");
  }

  std::int64_t count_unreached() const {
    std::vector<bool> x(kEveryLength.high + 2), bits(x), m_bits(x);
    const Range lengths = lengths_from_factors(spec_);
    for (auto length = std::max(lengths.low, spec_.m_bits.low);
         length <= std::min(lengths.high, spec_.m_bits.high); ++length) {
      for (const int value : spec_.exponents_for(static_cast<int>(length)))
        x[value] = bits[value + length] = m_bits[length] = true;
    }
    const auto missing = [](const std::vector<bool>& reached, Range range) {
      return std::count(reached.begin() + range.low, reached.begin() + range.high + 1, false);
    };
    std::int64_t count = 0;
    for (const Range& range : spec_.x) count += is_own("x") && x_is_bounded() ? missing(x, range) : 0;
    if (is_own("bits")) count += missing(bits, spec_.bits);
    if (is_own("m-bits") && !spec_.hits_only) count += missing(m_bits, spec_.m_bits);
    return count;
  }

  void describe(const Spec& as_given) {
    const auto add = [&](const char* name, std::string value) {
      settings_.push_back({name, value.empty() ? "none" : std::move(value), !given(name)});
    };
    add("primes", prime_list_text(spec_.primes));
    if (given("s1")) add("s1", prime_list_text(spec_.s1));
    if (!spec_.s1.empty()) add("s1-bits", std::to_string(spec_.s1_bits));
    add("fixed", as_given.fixed.text());
    if (spec_.cofactor) add("cofactor", as_given.cofactor->text());
    if (!spec_.exponents.empty()) add("exponent", exponent_bounds_text(spec_.exponents));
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

  const SpecFlags& own_;
  SpecFlags flags_;
  Spec spec_;
  std::int64_t longest_asked_ = 0;  // of m, before any limit
  std::int64_t unreached_ = 0;
  std::vector<SpecSetting> settings_;
  std::vector<std::string> warnings_;
};

// The sets of the preset's sizes that may give way to the user's flags, the smaller sets first.
std::vector<std::vector<const char*>> sizes_that_may_yield(const SpecFlags& own, const SpecFlags& all) {
  std::vector<std::vector<const char*>> sets{{}};
  const auto is_own = [&](const char* name) { return own.contains(name); };
  if (std::ranges::none_of(std::array{"x", "bits", "m-bits", "fixed", "cofactor", "exponent"}, is_own))
    return sets;
  for (const char* name : {"m-bits", "bits", "x", "balance"}) {
    if (!all.contains(name) || is_own(name)) continue;
    for (std::size_t i = 0, count = sets.size(); i < count; ++i) {
      sets.push_back(sets[i]);
      sets.back().push_back(name);
    }
  }
  std::ranges::stable_sort(sets, {}, [](const auto& set) { return set.size(); });
  return sets;
}

}  // namespace

// A preset keeps as many of its sizes as it can without barring one that the user names.
ResolvedSpec resolve_spec(const SpecFlags& flags) {
  const SpecFlags all = with_preset(flags);
  std::optional<ResolvedSpec> best;
  std::int64_t fewest_unreached = std::numeric_limits<std::int64_t>::max();
  std::exception_ptr refusal;
  for (const std::vector<const char*>& yielded : sizes_that_may_yield(flags, all)) {
    SpecFlags kept = all;
    for (const char* name : yielded) kept.erase(name);
    try {
      SpecResolver resolver(flags, std::move(kept));
      ResolvedSpec resolved = resolver.resolve(false);
      if (resolver.unreached() >= fewest_unreached) continue;
      fewest_unreached = resolver.unreached();
      for (const char* name : yielded) {
        resolved.warnings.push_back(fmt::format(
            "the preset's --{} {} is dropped: it bars what the flags ask for", name, all.at(name)));
      }
      best = std::move(resolved);
    } catch (const InputError&) {
      if (!refusal) refusal = std::current_exception();
    }
    if (fewest_unreached == 0) break;
  }
  if (!best) std::rethrow_exception(refusal);
  return *best;
}

Spec resolve_stored_spec(const SpecFlags& flags) {
  return SpecResolver(flags, with_preset(flags)).resolve(true).spec;
}

}  // namespace zeroword

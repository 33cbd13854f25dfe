// The calls really run, interleaved as in a formula. Counts times the time of each kernel alone would miss
// how far a processor overlaps a sum with the product before it, and what the kernels cost each other in the
// caches.
#include "host/protocols/mix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/library/check.hpp"

namespace zeroword::protocols {
namespace {

struct MixOperation {
  const field::ApiFunction* function = nullptr;
  int degree = 1;
};

// By the names that counts have.
const std::map<std::string, MixOperation, std::less<>>& mix_operations() {
  static const auto table = [] {
    std::map<std::string, MixOperation, std::less<>> all;
    for (const int degree : {1, 2}) {
      for (const field::ApiFunction& function : field::api()) {
        if (function.is_in(degree, false) && !function.is_convenience && !function.name.starts_with("set_"))
          all[function.operation(degree)] = {&function, degree};
      }
    }
    return all;
  }();
  return table;
}

const MixOperation& find_mix_operation(std::string_view name) {
  const auto found = mix_operations().find(name);
  if (found != mix_operations().end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [known, operation] : mix_operations()) names.push_back(known);
  throw InputError(fmt::format("--mix: unknown operation '{}'; choose from: {}", excerpt_of(name),
                               fmt::join(names, ", ")));
}

class MixRun final : public Run {
 public:
  MixRun(const Setting& setting, field::Counts counts)
      : library_(setting.plan, setting.cache, setting.purpose),
        counts_(std::move(counts)),
        stop_(setting.stop),
        random_(setting.seed) {
    for (const int degree : {1, 2}) {
      const field::Reference& flint = flints_.emplace_back(library_.plan().layout, degree);
      for (std::size_t i = 0; i < kStrands; ++i) {
        trials_.emplace_back(
            library_, flint,
            sample_inputs(flint, library_.plan().layout, library_.lanes(), library_.bytes(), random_),
            library_.bytes(), random_());
      }
    }
    for (const MixLoop& planned : mix_schedule(counts_)) {
      Loop& loop = loops_.emplace_back(Loop{planned.rounds});
      for (const std::string& name : planned.calls) loop.calls.push_back(call_of(name, loop.calls.size()));
    }
  }

  void run(int part) override { repeat(part, 1); }
  void repeat(int /*part*/, int times) override {
    for (int i = 0; i < times; ++i) {
      for (const Loop& loop : loops_) {
        for (std::uint64_t round = 1; round <= loop.rounds; ++round) {
          for (const field::DirectCall& call : loop.calls) call();
          if (round % 64 == 0 && stop_.stop_requested()) throw Interrupted();
        }
      }
    }
  }
  field::Counts count(int /*part*/) override { return counts_; }
  const field::Field& library(int /*part*/) const override { return library_; }
  void check() override { field::check_field(library_, 2, random_()); }

 private:
  // A formula has a few values in flight: each call takes the result of the one that many before it.
  static constexpr std::size_t kStrands = 2;

  struct Loop {
    std::uint64_t rounds = 0;
    std::vector<field::DirectCall> calls;
  };

  field::DirectCall call_of(std::string_view name, std::size_t position) {
    const MixOperation& operation = find_mix_operation(name);
    return trials_[(operation.degree - 1) * kStrands + position % kStrands].prepare_call(*operation.function,
                                                                                         0);
  }

  field::Field library_;
  field::Counts counts_;
  std::stop_token stop_;
  std::mt19937_64 random_;
  std::deque<field::Reference> flints_;
  std::deque<field::Trial> trials_;  // by degree, then by strand
  std::vector<Loop> loops_;
};

}  // namespace

field::Counts parse_mix(std::string_view text) {
  constexpr std::string_view kSeparators = ", \t\r\n";
  constexpr std::uint64_t kMostCalls = 100'000'000;
  constexpr std::uint64_t kCallsInAPower = 1000;
  field::Counts counts;
  std::uint64_t work = 0;
  for (std::size_t start = 0; (start = text.find_first_not_of(kSeparators)) != std::string_view::npos;) {
    text.remove_prefix(start);
    const std::string_view word = text.substr(0, text.find_first_of(kSeparators));
    text.remove_prefix(word.size());
    const std::size_t equals = word.find('=');
    const std::string_view digits = equals == std::string_view::npos ? "" : word.substr(equals + 1);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
      throw InputError(fmt::format("--mix: '{}' is not NAME=COUNT, such as fp2-mul=28255", excerpt_of(word)));
    const std::string_view name = word.substr(0, equals);
    const field::ApiFunction& function = *find_mix_operation(name).function;
    const bool is_slow = function.is_slow || function.name == "inv";
    std::uint64_t calls = kMostCalls + 1;  // which a count beyond 64 bits leaves
    std::from_chars(digits.data(), digits.data() + digits.size(), calls);
    work += std::min(calls, kMostCalls + 1) * (is_slow ? kCallsInAPower : 1);
    if (work > kMostCalls) {
      throw InputError(
          "--mix: the limit is 10^8 calls, with an inversion, root or power as 1,000; divide every count by "
          "one "
          "number");
    }
    if (calls > 0) counts[std::string(name)] += calls;
  }
  if (counts.empty()) throw InputError("--mix needs a count above 0, as in fp2-mul=28255,fp2-sqr=20284");
  return counts;
}

std::vector<MixLoop> mix_schedule(field::Counts counts) {
  // About the calls of one formula, which the branch predictor learns.
  constexpr std::uint64_t kCallsInRound = 48;
  std::vector<MixLoop> loops;
  while (!counts.empty()) {
    std::uint64_t total = 0, most = 1;
    for (const auto& [name, calls] : counts) {
      total += calls;
      most = std::max(most, calls);
    }
    MixLoop& loop = loops.emplace_back(MixLoop{std::clamp<std::uint64_t>(total / kCallsInRound, 1, most)});
    std::multimap<double, std::string> order;
    for (auto& [name, calls] : counts) {
      const std::uint64_t share = calls / loop.rounds;
      for (std::uint64_t i = 0; i < share; ++i)
        order.emplace((static_cast<double>(i) + 0.5) / static_cast<double>(share), name);
      calls %= loop.rounds;
    }
    for (const auto& [place, name] : order) loop.calls.push_back(name);
    std::erase_if(counts, [](const auto& count) { return count.second == 0; });
  }
  return loops;
}

Workload mix_workload(const field::Counts& counts) {
  return {.name = "mix",
          .parts = {"mix"},
          .algorithms = {{.name = "plain"}},
          .prepare = [counts](const Setting& setting) { return std::make_unique<MixRun>(setting, counts); },
          .is_users = true};
}

}  // namespace zeroword::protocols

#include <charconv>
#include <cmath>
#include <set>

#include "host/api/boundary.hpp"
#include "host/api/ordered_ranges.hpp"
#include "host/base/stopwatch.hpp"
#include "host/search/presets.hpp"

namespace zeroword::api {
namespace {

// Takes the flags that are no part of a spec out of `flags`.
Execution take_execution(SpecFlags& flags) {
  Execution execution;
  if (const auto device = flags.extract("device")) execution.device = device.mapped();
  if (const auto threads = flags.extract("threads"); threads && threads.mapped() != "auto")
    execution.threads = static_cast<int>(parse_whole_number(threads.mapped(), "--threads", {1, 1024}));
  if (flags.contains("engine")) execution.engine = flags.at("engine");
  return execution;
}

Remaining allowance_of(const SpecFlags& flags) {
  Remaining allowed;
  if (flags.contains("limit")) {
    const Range counts{1, std::numeric_limits<std::int64_t>::max()};
    allowed.results = static_cast<double>(parse_whole_number(flags.at("limit"), "--limit", counts));
  }
  if (flags.contains("time")) {
    const std::string& text = flags.at("time");
    const char* const end = text.data() + text.size();
    const bool is_number = std::from_chars(text.data(), end, allowed.seconds).ptr == end;
    if (!is_number || !std::isfinite(allowed.seconds) || allowed.seconds <= 0)
      throw InputError("--time must be a number of seconds above 0");
  }
  return allowed;
}

// Holds each prime until no later shard can give one that comes before it.
class WaitingPrimes {
 public:
  explicit WaitingPrimes(const Plan& plan) : plan_(plan) {}

  void add(const OrderedRanges::Found& found) {
    const Spec& spec = plan_.spec();
    for (const Hit& hit : found.hits) {
      for (const ProvedExponent& prime : hit.primes) {
        const Form form = form_of(prime.x, hit.factors, spec.sign);
        waiting_.emplace(std::pair(hit.place, form.value()),
                         Prime{public_number(form, spec.word), prime.proof.certificate});
      }
    }
    front_ = found.range.end;
  }

  std::optional<Prime> take_settled() {
    while (!waiting_.empty() && is_settled(waiting_.begin()->first.first)) {
      auto entry = waiting_.extract(waiting_.begin());
      if (taken_.insert(entry.key().second).second) return std::move(entry.mapped());
    }
    return std::nullopt;
  }

  bool has_every_shard() const { return front_ == plan_.shards(); }

 private:
  bool is_settled(const Place& place) const {
    return has_every_shard() || place.group < plan_.partition().group_of(front_);
  }

  const Plan& plan_;
  std::uint64_t front_ = 0;
  std::map<std::pair<Place, Integer>, Prime> waiting_;
  std::set<Integer> taken_;  // an m may be found more than once
};

bool report_primes(const Plan& plan, const Searcher& searcher, const Remaining allowed,
                   const std::function<bool(const Prime&)>& on_prime) {
  const Stopwatch watch;
  OrderedRanges ranges(plan, searcher, allowed);
  WaitingPrimes waiting(plan);
  for (Remaining left = allowed; !waiting.has_every_shard();) {
    left.seconds = allowed.seconds - watch.seconds();
    const auto found = left.seconds > 0 ? ranges.next(left) : std::nullopt;
    if (!found) return false;
    waiting.add(*found);
    while (const std::optional<Prime> prime = waiting.take_settled()) {
      left.results -= 1;
      if (!on_prime(*prime) || left.results == 0) return waiting.has_every_shard() && !waiting.take_settled();
    }
  }
  return true;
}

}  // namespace

bool search(const SearchFlags& flags, const std::function<bool(const Prime&)>& on_prime) {
  return with_public_errors([&] {
    SpecFlags spec_flags = flags;
    const Execution execution = take_execution(spec_flags);
    const Remaining allowed = allowance_of(with_preset(spec_flags));
    const Spec spec = resolve_spec(spec_flags).spec;
    if (spec.hits_only) throw InputError("--hits: the library reports primes only");
    const Plan plan = Plan::make(spec);
    return report_primes(plan, Searcher(plan, execution, {}), allowed, on_prime);
  });
}

}  // namespace zeroword::api

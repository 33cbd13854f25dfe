#include "server/jobs/result_stream.hpp"

#include <limits>

#include "db/query.hpp"

namespace zeroword {
namespace {

constexpr Place kBeyondEveryPlace{std::numeric_limits<std::uint64_t>::max()};

template <typename Record>
void report_batch(std::vector<Record>& batch, const std::function<void(std::span<const Record>)>& report) {
  if (report && !batch.empty()) report(batch);
  batch.clear();
}

}  // namespace

ResultStream::ResultStream(const Plan& plan, const StopRule& rule, const Watcher& watcher)
    : plan_(plan), rule_(rule), watcher_(watcher) {}

void ResultStream::add(ShardRange range, const std::vector<Hit>& hits) {
  const Spec& spec = plan_.spec();
  const bool ordered = is_ordered(spec, rule_);
  for (const Hit& hit : hits) {
    const Place place = ordered ? hit.place : Place();
    if (admit(known_hits_, hit.m, place, hits_) && spec.hits_only)
      waiting_.emplace(std::pair(place, hit.m), PrimeRecord{hit_record(hit)});
    for (const PrimeRecord& prime : prime_records(hit, spec.word, spec.sign)) {
      if (admit(known_primes_, prime.p, place, primes_)) waiting_.emplace(std::pair(place, prime.p), prime);
    }
  }
  done_[range.first] = range.end;
  while (const auto next = done_.extract(front_)) front_ = next.mapped();
  release(ordered && !is_complete() ? Place{plan_.partition().group_of(front_)} : kBeyondEveryPlace);
}

void ResultStream::close() {
  if (!rule_.limit) release(kBeyondEveryPlace);
}

bool ResultStream::admit(std::map<Integer, Place>& known, const Integer& value, const Place& place,
                         std::uint64_t& count) {
  if (may_repeat(plan_.spec())) {
    if (const auto [entry, is_new] = known.emplace(value, place); !is_new) {
      if (entry->second <= place) return false;
      // An m may equal some p, which must stay.
      if (&known == &known_primes_ || plan_.spec().hits_only) waiting_.erase({entry->second, value});
      entry->second = place;
      return true;
    }
  }
  ++count;
  return true;
}

void ResultStream::release(const Place& end) {
  std::vector<HitRecord> hits;
  std::vector<PrimeRecord> primes;
  while (!waiting_.empty() && waiting_.begin()->first.first < end) {
    PrimeRecord result = std::move(waiting_.extract(waiting_.begin()).mapped());
    ++settled_;
    if (rule_.limit && settled_ > *rule_.limit) continue;
    if (plan_.spec().hits_only) {
      hits.push_back(static_cast<HitRecord&&>(result));
    } else {
      primes.push_back(std::move(result));
    }
    if (hits.size() == largest_page) report_batch(hits, watcher_.on_hits);
    if (primes.size() == largest_page) report_batch(primes, watcher_.on_primes);
  }
  report_batch(hits, watcher_.on_hits);
  report_batch(primes, watcher_.on_primes);
}

}  // namespace zeroword

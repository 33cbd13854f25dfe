#pragma once

#include <vector>

#include "db/job_session.hpp"
#include "db/store.hpp"

namespace zeroword::test {

inline constexpr std::chrono::milliseconds long_lease{600'000};

// The store takes its caller's word for what is prime, so the tests need no real primes.
inline Hit sample_hit(const Factors& factors, const std::vector<int>& exponents) {
  Hit hit{factors.value(), factors};
  for (const int x : exponents)
    hit.primes.push_back({x, {"n+1", "a \"certificate\"\n\\ of " + std::to_string(x)}});
  return hit;
}

inline JobId sample_job(Store& store, const std::string& spec, std::uint64_t shards = 1, int word = 32) {
  return store.create_job({spec, "plan of " + spec, word, false, shards, 10 * shards, true});
}

inline std::optional<Lease> claim_shards(JobSession& session, std::uint64_t most) {
  return session.claim(
      [&](ShardRange available) { return ShardRange{available.first, available.first + most}; });
}

inline JobId finished_job(Store& store, const std::string& spec, const std::vector<Hit>& hits,
                          int word = 32) {
  const JobId id = sample_job(store, spec, 1, word);
  JobSession session(store.database(), id, "sieve", "cpu", long_lease);
  session.commit(claim_shards(session, 1).value(), 10, hits);
  return id;
}

}  // namespace zeroword::test

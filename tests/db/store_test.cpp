#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "host/base/errors.hpp"
#include "host/number/form.hpp"
#include "tests/db/sample_rows.hpp"
#include "tests/db/test_database.hpp"
#include "tests/support/support.hpp"

namespace zeroword::test {
namespace {

// Values of m that are mostly zero bits, so that every filter has something to find.
std::vector<Hit> sparse_hits(std::mt19937_64& random, std::size_t count, int word) {
  std::map<Integer, Hit> hits;
  while (hits.size() < count) {
    Factors factors;
    for (int i = 0; i < 2; ++i) factors.multiply(power_of_two(1 + random() % 90) + 1, 1 + random() % 2);
    Hit hit = sample_hit(factors, {static_cast<int>(1 + random() % 4), static_cast<int>(5 + random() % 60)});
    hit.zero_words = zero_words(hit.m, word);
    hits.emplace(hit.m, hit);
  }
  std::vector<Hit> ascending;
  ascending.reserve(count);
  for (const auto& [m, hit] : hits) ascending.push_back(hit);
  return ascending;
}

bool matches(const PrimeRecord& prime, const PrimeQuery& query) {
  const auto has_x = [&](const Range& range) { return range.contains(prime.x); };
  return (query.x.empty() || std::any_of(query.x.begin(), query.x.end(), has_x)) &&
         (!query.bits || query.bits->contains(prime.bits)) &&
         std::ssize(prime.zero_words) >= query.zero_words &&
         (prime.m - 1) % power_of_two(query.free_words * prime.word) == 0 &&
         prime.spare_bits >= query.spare_bits &&
         (!query.smoothness || *prime.smoothness <= *query.smoothness);
}

using SortKey = std::pair<Integer, std::string>;
std::map<std::string, SortKey> sort_keys(const PrimeRecord& prime) {
  return {{"p", {prime.p, ""}},
          {"bits", {prime.bits, ""}},
          {"x", {prime.x, ""}},
          {"m", {prime.m, ""}},
          {"m_bits", {prime.m_bits, ""}},
          {"spare_bits", {prime.spare_bits, ""}},
          {"zero_words", {prime.zero_words.size(), ""}},
          {"smoothness", {*prime.smoothness, ""}},
          {"cost", {*prime.cost, ""}},
          {"expression", {0, prime.expression}},
          {"factors", {0, prime.factors}},
          {"proof", {0, prime.proof}}};
}

// The word sizes in which the primes of a hit may be seen, the preferred first.
using WordsOf = std::function<std::vector<int>(const Hit&)>;
WordsOf only_word(int word) {
  return [word](const Hit&) { return std::vector{word}; };
}

std::vector<PrimeRecord> naive_answer(const std::vector<Hit>& hits, const PrimeQuery& query,
                                      const WordsOf& words_of) {
  const bool descending = query.sort.starts_with('-');
  std::map<std::pair<SortKey, Integer>, PrimeRecord> sorted;
  for (Hit hit : hits) {
    std::set<Integer> shown;
    for (const int word : words_of(hit)) {
      hit.zero_words = zero_words(hit.m, word);
      for (const PrimeRecord& prime : prime_records(hit, word)) {
        if (matches(prime, query) && shown.insert(prime.p).second)
          sorted[{sort_keys(prime).at(query.sort.substr(descending)), prime.p}] = prime;
      }
    }
  }
  std::vector<PrimeRecord> primes;
  primes.reserve(sorted.size());
  for (const auto& [key, prime] : sorted) primes.push_back(prime);
  if (descending) std::reverse(primes.begin(), primes.end());
  if (query.limit && *query.limit < primes.size()) primes.resize(*query.limit);
  return primes;
}

std::vector<PrimeRecord> paged(Store& store, const PrimeQuery& query, int size) {
  std::vector<PrimeRecord> primes;
  PageRequest request{size};
  do {
    const Page<PrimeRecord> page = store.primes(query, request);
    primes.insert(primes.end(), page.rows.begin(), page.rows.end());
    request.token = page.next_token;
  } while (!request.token.empty());
  return primes;
}

TEST(Store, AnswersQueriesAsANaiveFilterDoes) {
  Store store(fresh_database());
  std::mt19937_64 random(seed());
  const std::vector<Hit> all = sparse_hits(random, 100, 32);
  const std::vector<Hit> some(all.begin() + 20, all.begin() + 70);
  finished_job(store, "all", all, 32);
  const JobId second = finished_job(store, "some", some, 13);

  const WordsOf as_met = [&](const Hit& hit) {
    const auto has_words = [&](int word) {
      return !zero_words(hit.m, word).empty() || (hit.m - 1).trailing_zeros() >= word;
    };
    if (hit.m < some.front().m || hit.m > some.back().m) return std::vector{32};
    return has_words(13) && !has_words(32) ? std::vector{13, 32} : std::vector{32, 13};
  };

  const auto fields = sort_keys(prime_records(all[0], 32)[0]);
  const auto sometimes = [&] { return random() % 4 == 0; };
  std::size_t rows = 0;
  for (std::size_t round = 0; round < 6 * fields.size(); ++round) {
    PrimeQuery query;
    query.sort = (random() % 2 == 0 ? "-" : "") + std::next(fields.begin(), round % fields.size())->first;
    if (sometimes()) query.job = second;
    if (!sometimes()) query.word = 8 + random() % 57;
    if (sometimes()) query.x = {{2, 2}, {10, 40}};
    if (sometimes()) query.bits = {100, static_cast<int>(100 + random() % 150)};
    if (sometimes()) query.zero_words = 1 + random() % 3;
    if (sometimes()) query.free_words = 1 + random() % 2;
    if (sometimes()) query.spare_bits = random() % 12;
    if (sometimes()) query.smoothness = power_of_two(40 + random() % 40) + 1;
    if (sometimes()) query.limit = random() % 80;
    const auto expected = naive_answer(query.job ? some : all, query,
                                       query.word || query.job ? only_word(query.word.value_or(13)) : as_met);
    ASSERT_TRUE(paged(store, query, 37) == expected) << "round " << round << ", sorted by " << query.sort;
    ASSERT_EQ(store.count_primes(query), expected.size());
    rows += expected.size();
  }
  EXPECT_GT(rows, 1000U);

  const PrimeRecord shared = naive_answer({some[0]}, {}, as_met)[0];
  const PrimeDetails details = store.find_prime(shared.p).value();
  EXPECT_TRUE(details.prime == shared);
  EXPECT_EQ(details.certificate, some[0].primes[0].proof.certificate);
  EXPECT_EQ(details.jobs, (std::vector<JobId>{1, 2}));
  EXPECT_FALSE(store.find_prime(4));
}

TEST(Store, StreamsAndPagesManyRows) {
  Store store(fresh_database());
  std::mt19937_64 random(seed());
  const std::vector<Hit> hits = sparse_hits(random, 1300, 32);
  const JobId id = finished_job(store, "many", hits);

  for (const PrimeQuery& query : {PrimeQuery{.job = id}, PrimeQuery{.sort = "-cost", .limit = 2100}}) {
    std::vector<PrimeRecord> streamed;
    store.stream_primes(query, [&](auto page) { streamed.insert(streamed.end(), page.begin(), page.end()); });
    EXPECT_TRUE(streamed == naive_answer(hits, query, only_word(32)));
  }
  const Page<HitRecord> first = store.hits(id);
  const Page<HitRecord> second = store.hits(id, {0, first.next_token});
  EXPECT_EQ(first.rows.size() + second.rows.size(), hits.size());
  EXPECT_TRUE(second.rows.at(0) == hit_record(hits[largest_page]));
  EXPECT_EQ(second.next_token, "");
}

TEST(Store, HoldsTheLongestNumbersAndSpecs) {
  Store store(fresh_database());
  std::mt19937_64 random(seed());
  std::string spec = "'; DROP TABLE searches; --";
  while (spec.size() < 20'000) spec += std::to_string(random());
  const Hit hit = sample_hit(Factors::from_text("3^10336"), {1});
  const JobId id = finished_job(store, spec, {hit});
  EXPECT_EQ(store.find_job(spec).value().id, id);
  EXPECT_EQ(store.primes({.bits = Range{16384, 16384}}).rows.at(0).p, 2 * hit.m - 1);
}

TEST(Store, RanksByTheLatestMeasurementsAndNeverByEstimates) {
  const DatabaseAddress address = fresh_database();
  Store store(address);
  finished_job(store, "four", {sample_hit(Factors::from_text("3"), {1, 2, 3, 4})});  // 5, 11, 23 and 47
  const auto measure = [&](int p, const char* target, double ns, bool estimated = false) {
    const Measurement row{p,      "3", "reduce", target, "rows", ns,        ns - 1,
                          ns + 1, 99,  32,       264,    "",     estimated, "ab"};
    store.add_measurements({"it's mine", "cpu", "avx2", "cc"}, {&row, 1});
  };
  measure(11, "avx2", 1);
  measure(11, "avx2", 30.1);
  measure(23, "avx2", 40);
  measure(23, "x64", 20);
  measure(47, "avx2", 2, true);
  measure(13, "avx2", 3);

  const auto order = [&](const PrimeQuery& query) {
    std::string text;
    for (const PrimeRecord& prime : paged(store, query, 1))
      text += prime.p.decimal() + (prime.ns ? " " : "? ");
    return text;
  };
  EXPECT_EQ(order({.sort = "ns"}), "23 11 5? 47? ");
  EXPECT_EQ(order({.sort = "ns", .op = "reduce", .target = "avx2"}), "11 23 5? 47? ");
  EXPECT_EQ(order({.sort = "-ns"}), "11 23 47? 5? ");
  EXPECT_EQ(order({.sort = "ns", .radix = 64}), "5? 11? 23? 47? ");
  EXPECT_THROW(order({.sort = "ns", .machine = "another"}), InputError);
  const Measurement elsewhere{5, "5", "reduce", "x64", "rows", 1, 1, 1, 99, 64};
  store.add_measurements({"another"}, {&elsewhere, 1});
  EXPECT_EQ(order({.sort = "ns", .own_machine = "it's mine"}), "23 11 5? 47? ");
  EXPECT_EQ(order({.sort = "ns", .machine = "another", .own_machine = "it's mine"}), "5 11? 23? 47? ");
  EXPECT_EQ(order({.sort = "ns", .own_machine = "a new one"}), "5 11? 23? 47? ");

  const std::vector<Measurement> rows = store.measurements(11);
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].ns, 30.1);
  EXPECT_EQ(rows[0].multiplications, 264);
  EXPECT_EQ(rows[0].machine, "it's mine");
  EXPECT_EQ(ask(address, "SELECT count(*) FROM measurements"), "6");
  EXPECT_EQ(ask(address, "SELECT count(*) FROM estimates"), "1");
  EXPECT_EQ(ask(address,
                "SELECT concat_ws(' ', expression, bits, spare_bits, cost, jobs) FROM primes WHERE p = 47"),
            "2^4*3-1 6 26 3 {1}");
}

TEST(Store, RefusesBadQuestions) {
  Store store(fresh_database());
  EXPECT_THROW(store.primes({.sort = "p; DROP TABLE primes"}), InputError);
  EXPECT_THROW(store.primes({.word = 0}), InputError);
  EXPECT_THROW(store.primes({}, {0, "12"}), InputError);
  EXPECT_THROW(store.primes({.sort = "x"}, {0, "1:5:text"}), InputError);
  EXPECT_THROW(store.jobs({0, "-1"}), InputError);
  EXPECT_THROW(store.primes({.job = 1}), NotFoundError);
  EXPECT_THROW(store.job(JobId{1} << 40), NotFoundError);
  EXPECT_THROW(store.hits(1), NotFoundError);
  EXPECT_THROW(store.cancel_job(1), NotFoundError);
}

}  // namespace
}  // namespace zeroword::test

#include "db/prime_select.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "db/paging.hpp"

namespace zeroword {
namespace {

constexpr auto place_key = "findings.place";

struct SortField {
  std::string_view name;
  // {0} is the zero words, {1} the spare bits, {2} a number that puts a missing value last, and {3} the word
  // size.
  std::string_view key;
};

constexpr auto sort_fields = std::to_array<SortField>({
    {"p", ""},
    {"bits", ""},
    {"expression", R"(expression COLLATE "C")"},
    {"x", "x"},
    {"spare_bits", "{1}"},
    {"m", "m"},
    {"factors", R"(coalesce(factors, '') COLLATE "C")"},
    {"m_bits", "m_bits"},
    {"zero_words", "cardinality({0})"},
    {"smoothness", "coalesce(smoothness, {2})"},
    {"cost", "coalesce(cost, {2})"},
    {"proof", R"(proof COLLATE "C")"},
    {"sign", "sign"},
    {"name", R"(coalesce(primes.name, '') COLLATE "C")"},
    {"scheme", R"(coalesce(scheme, '') COLLATE "C")"},
    {"source", R"(coalesce(source, '') COLLATE "C")"},
    {"word", "{3}"},
    {"ns", "coalesce(ns, {2})"},
});

const SortField& sort_field(const std::string& sort) {
  std::string name = sort.empty() ? "p" : sort.substr(sort.starts_with('-') ? 1 : 0);
  std::replace(name.begin(), name.end(), '-', '_');
  std::string names;
  for (const SortField& field : sort_fields) {
    if (field.name == name) return field;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", field.name);
  }
  throw InputError(fmt::format("--sort: there is no field '{}'; the fields are {}", sort, names));
}

void require_machine(Connection& connection, const std::string& name) {
  const Rows machines = connection.query("SELECT DISTINCT name FROM machines ORDER BY name", {});
  std::string names;
  for (int i = 0; i < machines.size(); ++i) {
    const std::string known = machines[i].text();
    if (known == name) return;
    names += (names.empty() ? "; choose from: " : ", ") + known;
  }
  throw InputError(fmt::format("--machine: nothing was measured on '{}'{}", name, names));
}

}  // namespace

void validate(const PrimeQuery& query) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw InputError(message);
  };
  sort_field(query.sort);
  require(!query.word || (*query.word >= 8 && *query.word <= 64), "--word must be from 8 to 64");
  require(!query.radix || (*query.radix >= 2 && *query.radix <= 64), "--radix must be from 2 to 64");
  require(query.zero_words >= 0, "--zero-words cannot be negative");
  require(query.free_words >= 0, "--free-words cannot be negative");
  require(query.spare_bits >= 0, "--spare-bits cannot be negative");
  require(!query.bits || !query.bits->empty(), "--bits: the range is empty");
  require(query.x.size() <= 16384, "--x: more than 16384 ranges");
  for (const Range& range : query.x) require(!range.empty(), "--x: the range is empty");
}

std::string PrimePosition::token() const { return fmt::format("{}:{}:{}", rows, p, sort_key); }

PrimePosition PrimePosition::from_token(const std::string& token) {
  if (token.empty()) return {};
  std::size_t start = 0;
  const auto next_number = [&](std::size_t most_digits) {
    const std::size_t colon = token.find(':', start);
    std::string part = colon == std::string::npos ? "" : token.substr(start, colon - start);
    start = colon + 1;
    return token_number(std::move(part), most_digits);
  };
  return {std::stoull(next_number(count_digits)), next_number(integer_digits), token.substr(start)};
}

PrimeSelect::PrimeSelect(Connection& connection, const PrimeQuery& query) : connection_(connection) {
  std::optional<int> word = query.word;
  if (query.job) {
    const Rows job = connection.query("SELECT word FROM searches WHERE id = $1::bigint", {*query.job});
    if (job.empty()) throw unknown_job(*query.job);
    if (!word) word = job[0].number();
    from_ += " JOIN findings ON findings.p = primes.p AND search_id = " + bind(*query.job, "integer");
    by_job_ = true;
  }
  if (word) word_ = bind(*word, "integer");
  // The server refuses a parameter that is never used, as this one would not be in a plain count.
  where_ = word_ + " > 0";
  zero_words_ = fmt::format("zero_words(zero_runs, {})", word_);
  spare_bits_ = fmt::format("({0} - bits % {0}) % {0}", word_);
  filter(query);
  choose_order(query);
}

std::string PrimeSelect::bind(Parameter value, const char* type) {
  parameters_.push_back(std::move(value));
  return fmt::format("${}{}{}", parameters_.size(), *type != '\0' ? "::" : "", type);
}

void PrimeSelect::filter(const PrimeQuery& query) {
  const auto within = [&](const char* column, const Range& range) {
    const std::string low = bind(range.low, "bigint");
    if (range.low == range.high) return fmt::format("{} = {}", column, low);
    return fmt::format("{} BETWEEN {} AND {}", column, low, bind(range.high, "bigint"));
  };
  const auto at_least = [&](const std::string& value, int least) {
    if (least > 0) where_ += fmt::format(" AND {} >= {}", value, bind(least, "integer"));
  };
  if (!query.x.empty()) {
    where_ += " AND (false";
    for (const Range& range : query.x) where_ += " OR " + within("x", range);
    where_ += ")";
  }
  if (query.bits) {
    // As bounds on p, which has an index.
    const auto power = [&](std::int64_t bits) {
      return power_of_two(std::clamp<std::int64_t>(bits, 0, 16384));
    };
    where_ += " AND primes.p >= " + bind(power(std::max<std::int64_t>(query.bits->low, 1) - 1), "numeric");
    where_ += " AND primes.p < " + bind(power(query.bits->high), "numeric");
  }
  if (query.smoothness) where_ += " AND smoothness <= " + bind(*query.smoothness, "numeric");
  if (query.named) where_ += " AND primes.name IS NOT NULL";
  at_least("cardinality(" + zero_words_ + ")", query.zero_words);
  at_least("free_bits / " + word_, query.free_words);
  at_least(spare_bits_, query.spare_bits);
}

void PrimeSelect::join_measurements(const PrimeQuery& query) {
  std::string wanted = "NOT estimated AND op = " + bind(query.op.empty() ? "reduce" : query.op, "text");
  if (!query.target.empty() && query.target != "auto")
    wanted += " AND target = " + bind(query.target, "text");
  if (query.radix) wanted += " AND radix = " + bind(*query.radix, "integer");
  if (query.machine.empty()) {
    wanted += fmt::format(R"( AND name = (
      SELECT name FROM measurements JOIN machines ON machines.id = machine_id WHERE {}
      ORDER BY name = {} DESC, measurements.id DESC LIMIT 1))",
                          wanted, bind(query.own_machine, "text"));
  } else {
    require_machine(connection_, query.machine);
    wanted += " AND name = " + bind(query.machine, "text");
  }
  from_ += fmt::format(R"(
    LEFT JOIN (
      SELECT p, min(ns) AS ns FROM (
        SELECT DISTINCT ON (p, name, target, algorithm, radix) p, ns
        FROM measurements JOIN machines ON machines.id = machine_id WHERE {}
        ORDER BY p, name, target, algorithm, radix, measurements.id DESC) AS latest
      GROUP BY p) AS fastest ON fastest.p = primes.p)",
                       wanted);
  ns_ = "ns";
}

void PrimeSelect::choose_order(const PrimeQuery& query) {
  const SortField& field = sort_field(query.sort);
  descending_ = query.sort.starts_with('-');
  if (field.name == "ns") join_measurements(query);
  // To PostgreSQL, NaN equals itself and is above every number.
  sort_key_ =
      fmt::format(fmt::runtime(field.key), zero_words_, spare_bits_, descending_ ? "-1" : "'NaN'", word_);
  if (query.by_place) sort_key_ = place_key;
}

void PrimeSelect::only(const Integer& p) { where_ += " AND primes.p = " + bind(p, "numeric"); }

void PrimeSelect::after(const PrimePosition& position) {
  if (position.rows == 0) return;
  const char beyond = descending_ ? '<' : '>';
  const std::string p = bind(position.p, "numeric");
  if (!sort_key_.empty()) {
    where_ +=
        fmt::format(" AND ({}, primes.p) {} ({}, {})", sort_key_, beyond, bind(position.sort_key, ""), p);
    // The planner takes no bound for an index from a comparison that spans two tables.
    if (sort_key_ == place_key) where_ += " AND findings.place >= " + bind(position.sort_key, "numeric");
    return;
  }
  where_ += fmt::format(" AND primes.p {} {}", beyond, p);
  // The planner does not carry an inequality across a join.
  if (by_job_) where_ += fmt::format(" AND findings.p {} {}", beyond, p);
}

std::string PrimeSelect::limit_clause(std::optional<std::uint64_t> limit) {
  if (!limit || *limit > std::numeric_limits<std::int64_t>::max()) return "";
  return "LIMIT " + bind(*limit, "bigint");
}

Rows PrimeSelect::count(std::optional<std::uint64_t> limit) {
  const std::string statement = fmt::format("SELECT count(*) FROM (SELECT FROM {} WHERE {} {}) AS matching",
                                            from_, where_, limit_clause(limit));
  return connection_.query(statement, parameters_);
}

Rows PrimeSelect::rows(std::optional<std::uint64_t> limit, const std::string& prefix) {
  const char* direction = descending_ ? "DESC" : "ASC";
  std::string order = fmt::format("primes.p {}", direction);
  if (sort_key_.empty() || sort_key_ == place_key) {
    // Just after a search the statistics are stale, and the planner would sort all its primes for every page.
    connection_.execute("SET LOCAL enable_sort = off");
  }
  if (!sort_key_.empty()) order = fmt::format("{} {}, {}", sort_key_, direction, order);
  const std::string statement = fmt::format(
      "{} SELECT {}, primes.p, m, factors, m_bits, {}, expression, x, sign, bits, {}, {}, smoothness, cost, "
      "proof, primes.name, scheme, source, {} "
      "FROM {} WHERE {} ORDER BY {} {}",
      prefix, sort_key_.empty() ? "''" : sort_key_, zero_words_, word_, spare_bits_, ns_, from_, where_,
      order, limit_clause(limit));
  return connection_.query(statement, parameters_);
}

PrimeRecord read_prime(RowReader row, PrimePosition& position) {
  ++position.rows;
  position.sort_key = row.text();
  position.p = row.text();
  PrimeRecord prime;
  prime.p = Integer::from_text(position.p);
  prime.m = row.integer();
  prime.factors = row.text();
  prime.m_bits = row.number();
  prime.zero_words = row.numbers();
  prime.expression = row.text();
  prime.x = row.number();
  prime.sign = row.number();
  prime.bits = row.number();
  prime.word = row.number();
  prime.spare_bits = row.number();
  if (!row.skip_null()) prime.smoothness = row.integer();
  if (!row.skip_null()) prime.cost = row.integer();
  prime.proof = row.text();
  prime.name = row.text();
  prime.scheme = row.text();
  prime.source = row.text();
  if (!row.skip_null()) prime.ns = row.real();
  return prime;
}

}  // namespace zeroword

// A PrimeQuery as SQL. Only names from the tables in prime_select.cpp enter its text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/connection.hpp"
#include "db/query.hpp"

namespace zeroword {

// Throws the InputErrors of a query, and needs no database for that.
void validate(const PrimeQuery& query);

// The last row that a reader has had.
struct PrimePosition {
  std::uint64_t rows = 0;  // how many it has had, which count against the limit
  std::string p;
  std::string sort_key;

  std::string token() const;
  static PrimePosition from_token(const std::string& token);  // the start, for an empty one
};

class PrimeSelect {
 public:
  // Looks the query's job up.
  PrimeSelect(Connection& connection, const PrimeQuery& query);

  void only(const Integer& p);
  void after(const PrimePosition& position);

  Rows count(std::optional<std::uint64_t> limit);
  // For read_prime, in order. `prefix` may declare a cursor for them. Call it inside a transaction.
  Rows rows(std::optional<std::uint64_t> limit, const std::string& prefix = "");

 private:
  std::string bind(Parameter value, const char* type);
  void filter(const PrimeQuery& query);
  void join_measurements(const PrimeQuery& query);
  void choose_order(const PrimeQuery& query);
  std::string limit_clause(std::optional<std::uint64_t> limit);

  Connection& connection_;
  std::vector<Parameter> parameters_;
  std::string from_ = "primes";
  std::string where_ = "true";
  std::string word_ = "primes.word";
  std::string zero_words_;
  std::string spare_bits_;
  std::string ns_ = "NULL";
  std::string sort_key_;  // never null; empty where the order is that of p
  bool descending_ = false;
  bool by_job_ = false;
};

// Reads a row, and moves `position` to it.
PrimeRecord read_prime(RowReader row, PrimePosition& position);

}  // namespace zeroword

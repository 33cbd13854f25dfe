// Adds any number of primes to the catalogue, all or none.
#pragma once

#include <cstdint>
#include <span>

#include "db/database.hpp"
#include "db/prime_rows.hpp"

namespace zeroword {

// The primes wait in a temporary table, so a long import holds no lock that a search needs, and one that
// breaks off leaves nothing.
class PrimeImport {
 public:
  explicit PrimeImport(Database& database);

  void add(std::span<const ProvedPrime> primes);
  // Returns how many the catalogue lacked. One that it has can only gain. Call it inside a transaction.
  std::uint64_t commit();
  Connection& connection() { return connection_; }

 private:
  Connection connection_;
};

}  // namespace zeroword

// Proved primes on their way into a table, from a search or from an import.
#pragma once

#include <span>
#include <string>

#include "db/connection.hpp"
#include "db/records.hpp"

namespace zeroword {

struct ProvedPrime {
  PrimeRecord record;
  std::string certificate;  // empty where the proof gave none
};

// kIncoming is an import's temporary copy of the catalogue's table.
enum class PrimeTable { kCatalogue, kIncoming };

// In the order given. A prime that the table has keeps its row.
void insert_primes(Connection& connection, PrimeTable table, std::span<const ProvedPrime> primes);

}  // namespace zeroword

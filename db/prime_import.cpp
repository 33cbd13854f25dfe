#include "db/prime_import.hpp"

namespace zeroword {

PrimeImport::PrimeImport(Database& database) : connection_(database.connect()) { begin_staging(connection_); }

void PrimeImport::add(std::span<const ProvedPrime> primes) { stage_primes(connection_, primes); }

std::uint64_t PrimeImport::commit() { return merge_staged_primes(connection_); }

}  // namespace zeroword

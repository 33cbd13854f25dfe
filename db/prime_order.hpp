// The orders in which primes can be listed. A key that has an index is spelt as the schema spells it.
#pragma once

#include <string>
#include <string_view>

namespace zeroword {

struct SortField {
  std::string_view name;
  // SQL, in which {0} is the number of zero words, {1} the spare bits and {2} the word size. Empty for the
  // order of p.
  std::string_view key;
  // What is null in the rows that lack the field; empty where none does.
  std::string_view optional = {};
  // Those rows count as the least. Otherwise they come last in either direction.
  bool missing_is_least = false;
};

// The field of a PrimeQuery's `sort`. Throws an InputError that names the fields.
const SortField& sort_field(const std::string& sort);

}  // namespace zeroword

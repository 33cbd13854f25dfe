#include "host/import/row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "host/base/errors.hpp"

namespace zeroword::importing {

Column column_named(std::string_view title) {
  static const std::map<std::string, Column> columns{{"p", &Row::p},
                                                     {"prime", &Row::p},
                                                     {"primes", &Row::p},
                                                     {"primep", &Row::p},
                                                     {"modulus", &Row::p},
                                                     {"value", &Row::p},
                                                     {"hex", &Row::p},
                                                     {"phex", &Row::p},
                                                     {"decimal", &Row::p},
                                                     {"expression", &Row::expression},
                                                     {"expr", &Row::expression},
                                                     {"formula", &Row::expression},
                                                     {"x", &Row::x},
                                                     {"m", &Row::m},
                                                     {"factors", &Row::factors},
                                                     {"sign", &Row::sign},
                                                     {"word", &Row::word},
                                                     {"wordsize", &Row::word},
                                                     {"name", &Row::name},
                                                     {"label", &Row::name},
                                                     {"scheme", &Row::scheme},
                                                     {"source", &Row::source}};
  std::string key;
  for (const unsigned char c : title) {
    // "p+1" and "2^x" are other things than p and x.
    if (std::isalnum(c) != 0 || c == '=') key += static_cast<char>(std::tolower(c));
  }
  const auto found = columns.find(key);
  return found == columns.end() ? nullptr : found->second;
}

bool columns_give_a_prime(const std::vector<Column>& columns) {
  const auto has = [&](Column column) { return std::ranges::find(columns, column) != columns.end(); };
  return has(&Row::p) || has(&Row::expression) || (has(&Row::x) && (has(&Row::m) || has(&Row::factors)));
}

void refuse_line(std::uint64_t line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

}  // namespace zeroword::importing

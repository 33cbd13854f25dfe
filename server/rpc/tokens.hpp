// Page tokens and resume tokens: opaque to the caller, and tied to the question that they continue.
//
// They catch mistakes, not forgers: a token grants nothing, and its content is checked like any input.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "db/query.hpp"

namespace zeroword::rpc {

// FNV-1a of some bytes, however they are cut into pieces.
class Fingerprint {
 public:
  Fingerprint& add(std::string_view bytes);
  std::string text() const;

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

class Tokens {
 public:
  // `question` is whatever must stay the same from call to call, and `field` names the token in errors.
  explicit Tokens(std::string_view question, const char* field = "page_token");

  // Both leave an empty string empty. `open` throws InputError for what `seal` did not give.
  std::string seal(const std::string& position) const;
  std::string open(const std::string& token) const;

  // Throws InputError for a negative size too.
  PageRequest page(int size, const std::string& token) const;

 private:
  Fingerprint question_;
  const char* field_;
};

}  // namespace zeroword::rpc

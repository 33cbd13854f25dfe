// Bearer tokens. No message made here quotes one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword::guard {

// Each may do what those before it may.
enum class Role : std::uint8_t { kNone, kReadOnly, kFull };
std::string_view name_of(Role role);

// One token a line, without blank lines and those that start with '#'. Throws an InputError that names
// `source` where there is none, or one cannot travel in a header.
std::vector<std::string> parse_tokens(std::string_view text, const std::string& source);

// The tokens that a server accepts.
class Tokens {
 public:
  // Throws an InputError that names `source` for a token that could be guessed, or has another role.
  void add(const std::string& token, Role role, const std::string& source);
  bool empty() const { return entries_.empty(); }
  // Its time tells nothing of how near `token` is to a right one.
  Role role_of(std::string_view token) const;
  // A caller's text with "[token]" for each of them.
  std::string redact(std::string text) const;

 private:
  struct Entry {
    std::string token;
    std::string hash;
    Role role;
  };
  std::vector<Entry> entries_;
};

}  // namespace zeroword::guard

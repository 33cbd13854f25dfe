#include "server/guard/tokens.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <set>

#include "host/base/errors.hpp"

namespace zeroword::guard {
namespace {

constexpr std::size_t kShortestToken = 20;
constexpr std::size_t kLongestToken = 512;
constexpr std::size_t kFewestDistinct = 8;

// Hashes are compared, because they have one length.
std::string hash_of(std::string_view token) {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  if (SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(),
             reinterpret_cast<unsigned char*>(hash.data())) == nullptr) {
    throw Error("OpenSSL cannot compute SHA-256");
  }
  return hash;
}

}  // namespace

std::string_view name_of(Role role) {
  return role == Role::kFull ? "full" : role == Role::kReadOnly ? "read-only" : "none";
}

std::vector<std::string> parse_tokens(std::string_view text, const std::string& source) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  constexpr std::string_view kBlanks = " \t\r";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> tokens;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(kBlanks)));
    line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.size() > kLongestToken ||
        !std::ranges::all_of(line, [](char c) { return c > ' ' && c <= '~'; })) {
      throw InputError(
          fmt::format("{}: line {} is no token, which has up to {} ASCII characters and no blank", source,
                      number, kLongestToken));
    }
    tokens.emplace_back(line);
  }
  if (tokens.empty()) throw InputError(source + " holds no token; make one with `openssl rand -hex 32`");
  return tokens;
}

void Tokens::add(const std::string& token, Role role, const std::string& source) {
  if (token.size() < kShortestToken || std::set(token.begin(), token.end()).size() < kFewestDistinct) {
    throw InputError(
        fmt::format("{}: a token is too weak: it needs {} characters, {} of them different; make one with "
                    "`openssl rand -hex 32`",
                    source, kShortestToken, kFewestDistinct));
  }
  if (const Role known = role_of(token); known != Role::kNone && known != role) {
    throw InputError(source + ": one token cannot be both full and read-only");
  }
  entries_.push_back({token, hash_of(token), role});
}

Role Tokens::role_of(std::string_view token) const {
  const std::string hash = hash_of(token);
  Role role = Role::kNone;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(hash.data(), entry.hash.data(), hash.size()) == 0) role = entry.role;
  }
  return role;
}

std::string Tokens::redact(std::string text) const {
  for (const Entry& entry : entries_) {
    // Not find(), whose time would tell how much of a token the text has right.
    const std::size_t size = entry.token.size();
    for (std::size_t at = 0; at + size <= text.size(); ++at) {
      if (CRYPTO_memcmp(text.data() + at, entry.token.data(), size) == 0) text.replace(at, size, "[token]");
    }
  }
  return text;
}

}  // namespace zeroword::guard

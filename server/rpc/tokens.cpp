#include "server/rpc/tokens.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>

#include "host/base/errors.hpp"

namespace zeroword::rpc {
namespace {

constexpr std::size_t kFingerprintDigits = 16;

}  // namespace

Fingerprint& Fingerprint::add(std::string_view bytes) {
  for (const unsigned char byte : bytes) hash_ = (hash_ ^ byte) * 0x100000001b3;
  return *this;
}

std::string Fingerprint::text() const { return fmt::format("{:0{}x}", hash_, kFingerprintDigits); }

Tokens::Tokens(std::string_view question, const char* field) : field_(field) { question_.add(question); }

std::string Tokens::seal(const std::string& position) const {
  if (position.empty()) return "";
  return absl::WebSafeBase64Escape(Fingerprint(question_).add(position).text() + position);
}

std::string Tokens::open(const std::string& token) const {
  std::string content;
  if (!absl::WebSafeBase64Unescape(token, &content)) content.clear();
  content.erase(0, kFingerprintDigits);
  if (seal(content) != token) {
    throw InputError(fmt::format("{} is damaged, or was given for another request", field_));
  }
  return content;
}

PageRequest Tokens::page(int size, const std::string& token) const {
  if (size < 0) throw InputError("page_size is negative");
  return {size == 0 ? largest_page : std::min(size, largest_page), open(token)};
}

}  // namespace zeroword::rpc

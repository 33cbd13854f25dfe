#include "host/number/text.hpp"

#include <bit>

namespace zeroword {
namespace {

// No notation uses a character beyond 16 bits, so each half of a surrogate pair becomes U+FFFD.
std::string from_utf16(std::string_view bytes, bool little_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const unsigned first = static_cast<unsigned char>(bytes[i]);
    const unsigned second = static_cast<unsigned char>(bytes[i + 1]);
    unsigned code = little_endian ? second << 8 | first : first << 8 | second;
    if (code >= 0xd800 && code < 0xe000) code = 0xfffd;
    if (code >= 0x800) text += static_cast<char>(0xe0 | code >> 12);
    if (code >= 0x80) text += static_cast<char>((code >= 0x800 ? 0x80 : 0xc0) | (code >> 6 & 0x3f));
    text += static_cast<char>(code >= 0x80 ? 0x80 | (code & 0x3f) : code);
  }
  return text;
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  std::string decoded;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    decoded = from_utf16(bytes, bytes.starts_with('\xff'));
    bytes = decoded;
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (!bytes.substr(i + 1).starts_with('\n')) {
      text += '\n';
    }
  }
  return text;
}

std::string_view trim_blanks(std::string_view text) {
  constexpr std::string_view blanks = " \t\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::size_t character_size(std::string_view text) {
  if (text.empty()) return 0;
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return 1;
  const std::size_t size = std::countl_one(byte(0));
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || size > text.size()) return 0;
  // These bounds exclude overlong forms, surrogates and codes beyond Unicode.
  const unsigned lowest = byte(0) == 0xe0 ? 0xa0 : byte(0) == 0xf0 ? 0x90 : 0x80;
  const unsigned highest = byte(0) == 0xed ? 0x9f : byte(0) == 0xf4 ? 0x8f : 0xbf;
  if (byte(1) < lowest || byte(1) > highest) return 0;
  for (std::size_t i = 2; i < size; ++i) {
    if (byte(i) >> 6 != 2) return 0;
  }
  return size;
}

std::string excerpt_of(std::string_view text) {
  std::string excerpt;
  for (int count = 0; count < 40 && !text.empty(); ++count) {
    const std::size_t size = character_size(text);
    const bool is_control = size == 1 && (text[0] < ' ' || text[0] == '\x7f');
    excerpt += size == 0 ? "?" : is_control ? " " : text.substr(0, size);
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return text.empty() ? excerpt : excerpt + "...";
}

}  // namespace zeroword

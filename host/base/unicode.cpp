#include "host/base/unicode.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "host/base/errors.hpp"

namespace zeroword {

// Only ICU's algorithmic converters are used, which need none of its data.
struct TextDecoder::Conversion {
  explicit Conversion(const char* encoding)
      : from(ucnv_open(encoding, &status)), to(ucnv_open("UTF-8", &status)) {}

  std::string_view convert(std::string_view bytes, bool is_last) {
    // No byte becomes more than four, and the converter holds back part of one character at most.
    text.resize(4 * (bytes.size() + 4));
    const char* source = bytes.empty() ? "" : bytes.data();
    char* target = text.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + text.size(), &source,
                   source + bytes.size(), pivot.data(), &pivot_source, &pivot_target,
                   pivot.data() + pivot.size(), 0, static_cast<UBool>(is_last), &status);
    if (status > U_ZERO_ERROR)
      throw InputError(fmt::format("cannot decode the text ({}); save it as UTF-8", u_errorName(status)));
    return {text.data(), target};
  }

  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer from, to;
  std::array<UChar, 1024> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  std::string text;
};

TextDecoder::TextDecoder() = default;
TextDecoder::~TextDecoder() = default;

std::string_view TextDecoder::decode(std::string_view bytes, bool is_last) {
  if (!has_begun_) {
    // A shorter line is not kept waiting, since no mark holds a line's end.
    constexpr std::size_t kLongestMark = 5;
    bytes = opening_ += bytes;
    if (!is_last && bytes.size() < kLongestMark && bytes.find_first_of("\r\n") == std::string_view::npos)
      return {};
    has_begun_ = true;
    UErrorCode status = U_ZERO_ERROR;
    const auto size = static_cast<std::int32_t>(std::min(bytes.size(), kLongestMark));
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
    if (const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &status))
      conversion_ = std::make_unique<Conversion>(encoding);
  }
  return conversion_ ? conversion_->convert(bytes, is_last) : bytes;
}

std::size_t character_size(std::string_view text) {
  if (text.empty()) return 0;
  const std::size_t most = std::min<std::size_t>(text.size(), U8_MAX_LENGTH);
  std::size_t size = 0;
  UChar32 character = 0;
  U8_NEXT(text, size, most, character);  // NOLINT(bugprone-inc-dec-in-conditions): within ICU's macro
  return character < 0 ? 0 : size;
}

std::string valid_utf8(std::string_view text) { return shortened(text, text.size()); }

std::string shortened(std::string_view text, std::size_t characters) {
  std::string start;
  for (; characters > 0 && !text.empty(); --characters) {
    const std::size_t size = character_size(text);
    start += size == 0 ? "?" : text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return text.empty() ? start : start + "...";
}

std::string excerpt_of(std::string_view text, std::size_t characters) {
  std::string excerpt = shortened(text, characters);
  std::ranges::replace_if(excerpt, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return excerpt;
}

}  // namespace zeroword

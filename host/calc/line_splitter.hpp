// Lines from bytes as they arrive: ended by LF, CRLF or CR, in UTF-8, or in UTF-16 with a byte-order mark.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zeroword::calc {

inline constexpr std::size_t kLongestLine = 32 << 20;

class LineSplitter {
 public:
  // No bytes mean the end of the input. The lines given so far become invalid.
  void feed(std::string_view bytes);
  // The next whole line. Throws InputError where it is longer than kLongestLine.
  std::optional<std::string_view> next();
  // Of the line that next() gave or refused last, counted from 1.
  std::uint64_t line_number() const { return line_number_; }

 private:
  void decode(std::string_view bytes);

  std::optional<std::string> utf16_mark_;  // empty for UTF-8; unset until the first bytes have told
  std::string undecoded_;
  std::string text_;
  std::size_t start_ = 0;    // of the next line in text_
  std::size_t scanned_ = 0;  // no line ends between start_ and this
  bool follows_return_ = false;
  bool has_ended_ = false;
  std::uint64_t line_number_ = 0;
};

}  // namespace zeroword::calc

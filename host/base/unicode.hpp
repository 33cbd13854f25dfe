// Bytes to text, by ICU. All text inside the program is UTF-8.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace zeroword {

// Decodes a stream as its byte-order mark says. Without a mark it is UTF-8, and passes as it is. The mark
// itself comes out as U+FEFF.
class TextDecoder {
 public:
  TextDecoder();
  ~TextDecoder();

  // The text that these bytes complete. It lasts as long as they do, and until the next call. Throws
  // InputError.
  std::string_view decode(std::string_view bytes, bool is_last);

 private:
  struct Conversion;

  bool has_begun_ = false;
  std::string opening_;
  std::unique_ptr<Conversion> conversion_;
};

// The bytes of the UTF-8 character that opens the text; 0 where there is none.
std::size_t character_size(std::string_view text);

// With '?' for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

// At most so many characters of valid_utf8(text), and then "..." where there were more.
std::string shortened(std::string_view text, std::size_t characters);

// A user's text as a message quotes it: shortened, and without control characters.
std::string excerpt_of(std::string_view text, std::size_t characters = 40);

}  // namespace zeroword

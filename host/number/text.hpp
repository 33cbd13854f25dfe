// Text files as editors and shells save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zeroword {

// UTF-8 without a byte-order mark and with "\n" line ends, from UTF-8 or from UTF-16 that has such a mark.
std::string plain_text(std::string_view bytes);

std::string_view trim_blanks(std::string_view text);

// The pieces between any of the separators, empty ones included.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);

// The start of a user's text, fit for a message: short, valid UTF-8 and without control characters.
std::string excerpt_of(std::string_view text);

// The bytes of the UTF-8 character that opens the text; 0 where there is none.
std::size_t character_size(std::string_view text);

}  // namespace zeroword

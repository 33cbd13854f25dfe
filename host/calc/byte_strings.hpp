// The text of x25519 and x448. RFC 7748 writes a string of bytes in order, as two hexadecimal digits each.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace zeroword::calc {

// Appends the scalar and u of a line, each of that many bytes. False for a blank line or a comment. Throws
// InputError, which never quotes a key, and then appends nothing.
bool read_exchange_row(std::string_view line, std::size_t bytes, std::string& packed);

void append_byte_string(std::string& text, std::string_view bytes);

}  // namespace zeroword::calc

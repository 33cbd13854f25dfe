// Quantities as people read them, for messages and tables.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace zeroword::cli {

std::string grouped(std::uint64_t count);                         // "1,259"
std::string counted(std::uint64_t count, std::string_view noun);  // "1 hit", "1,259 hits"
std::string magnitude(double value);                              // "950", "5.1e11"
std::string duration(double seconds);                             // "0.4 s", "3 min 05 s", "2 h 10 min"

// `word` as one word of a shell's command line.
std::string shell_word(std::string_view word);

}  // namespace zeroword::cli

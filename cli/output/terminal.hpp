// The two standard streams: results go to stdout, and all else to stderr.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace zeroword::cli {

// Nobody reads stdout any more, as after `| head`. The command ends without a word.
struct ClosedPipe : std::exception {};

// Both throw ClosedPipe, or Error where stdout cannot be written (a full disk, say).
void print(std::string_view text);
void flush_results();

// For a command whose exit status is its answer, which holds whether or not anyone reads the rest.
template <class Print>
void print_if_read(const Print& print_results) {
  try {
    print_results();
  } catch (const ClosedPipe&) {
    return;
  }
}

// One line on stderr, after every result printed so far.
void tell(std::string_view line);
void warn(std::string_view line);

// The columns of the terminal that stderr is, or 0 where it is not one that can redraw a line.
int status_width();

enum class Style { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };
// `text` in that style where the descriptor is a terminal and NO_COLOR is not set; else as it is.
std::string styled(std::string_view text, Style style, int descriptor);

// `text` with a blank for each control character, so that it cannot steer a terminal or break a line.
std::string printable(std::string_view text);

}  // namespace zeroword::cli

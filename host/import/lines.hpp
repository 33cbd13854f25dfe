// The lines of a file, for a format that may look ahead.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "host/base/errors.hpp"
#include "host/calc/line_splitter.hpp"

namespace zeroword::importing {

// Gives the next bytes of a file, and none at its end.
using ByteSource = std::function<std::string_view()>;

// Not one bad row: nothing from this line on can be told apart.
class BrokenFile : public InputError {
 public:
  BrokenFile(std::uint64_t line, std::string_view cause);
};

struct Line {
  std::string text;
  std::uint64_t number = 0;
};

// Throws BrokenFile for what is not text.
class Lines {
 public:
  explicit Lines(ByteSource source) : source_(std::move(source)) {}

  // The line after so many others, until it is taken; null beyond the end.
  const Line* peek(std::size_t skipped = 0);
  std::optional<Line> take();

 private:
  ByteSource source_;
  calc::LineSplitter splitter_;
  std::deque<Line> ahead_;
  bool has_ended_ = false;
};

}  // namespace zeroword::importing

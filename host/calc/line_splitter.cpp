#include "host/calc/line_splitter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/base/errors.hpp"

namespace zeroword::calc {

void LineSplitter::feed(std::string_view bytes) {
  text_.erase(0, start_);
  scanned_ -= start_;
  start_ = 0;
  has_ended_ = bytes.empty();
  std::string_view text = decoder_.decode(bytes, has_ended_);
  if (text.empty()) return;
  // Every line gets one LF. A CR ends its line at once, for nothing more may come.
  if (follows_return_ && text.starts_with('\n')) text.remove_prefix(1);
  follows_return_ = text.ends_with('\r');
  for (std::size_t end = text.find('\r'); end != std::string_view::npos; end = text.find('\r')) {
    text_.append(text.substr(0, end)) += '\n';
    text.remove_prefix(text.substr(end).starts_with("\r\n") ? end + 2 : end + 1);
  }
  text_ += text;
}

std::optional<std::string_view> LineSplitter::next() {
  const std::size_t end = std::min(text_.find('\n', scanned_), text_.size());
  scanned_ = end;
  if (end - start_ > kLongestLine) {
    ++line_number_;
    throw InputError(fmt::format("a line has at most {} MiB", kLongestLine >> 20));
  }
  if (end == text_.size() && (!has_ended_ || start_ == end)) return std::nullopt;
  std::string_view line = std::string_view(text_).substr(start_, end - start_);
  start_ = scanned_ = std::min(end + 1, text_.size());
  ++line_number_;
  // Files that were joined have a mark each.
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  return line;
}

}  // namespace zeroword::calc

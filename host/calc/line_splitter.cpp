#include "host/calc/line_splitter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/number/text.hpp"

namespace zeroword::calc {

void LineSplitter::feed(std::string_view bytes) {
  text_.erase(0, start_);
  scanned_ -= start_;
  start_ = 0;
  has_ended_ = bytes.empty();
  if (!utf16_mark_) {
    undecoded_ += bytes;
    bytes = {};
    if (!has_ended_ && (undecoded_ == "\xff" || undecoded_ == "\xfe")) return;
    const bool is_utf16 = undecoded_.starts_with("\xff\xfe") || undecoded_.starts_with("\xfe\xff");
    utf16_mark_ = undecoded_.substr(0, is_utf16 ? 2 : 0);
  }
  decode(bytes);
}

// Afterwards every line ends with one LF. A CR ends its line at once, for nothing more may come.
void LineSplitter::decode(std::string_view bytes) {
  if (bytes.empty() && undecoded_.empty()) return;
  std::string joined;
  if (!undecoded_.empty() || !utf16_mark_->empty()) {
    joined = undecoded_.append(bytes);
    const std::size_t whole = utf16_mark_->empty() ? joined.size() : joined.size() / 2 * 2;
    undecoded_ = joined.substr(whole);
    joined.resize(whole);
    bytes = joined;
  }
  if (bytes.empty()) return;
  const auto character = [&](char ascii) {
    return utf16_mark_->empty()             ? std::string{ascii}
           : utf16_mark_->front() == '\xff' ? std::string{ascii, '\0'}
                                            : std::string{'\0', ascii};
  };
  if (follows_return_ && bytes.starts_with(character('\n'))) bytes.remove_prefix(character('\n').size());
  follows_return_ = bytes.ends_with(character('\r'));
  if (!utf16_mark_->empty()) {
    text_ += plain_text(*utf16_mark_ + std::string(bytes));
    return;
  }
  for (std::size_t end = bytes.find('\r'); end != std::string_view::npos; end = bytes.find('\r')) {
    text_.append(bytes.substr(0, end)) += '\n';
    bytes.remove_prefix(bytes.substr(end).starts_with("\r\n") ? end + 2 : end + 1);
  }
  text_ += bytes;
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

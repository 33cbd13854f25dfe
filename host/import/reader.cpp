#include "host/import/reader.hpp"

#include <fmt/core.h>

#include <cctype>
#include <span>

#include "host/base/errors.hpp"
#include "host/import/formats.hpp"
#include "host/number/text.hpp"
#include "host/primality/verify.hpp"

namespace zeroword::importing {
namespace {

// A header is looked for among this many lines that are not blank.
constexpr std::size_t kOpeningLines = 30;

// Brackets also open a list of limbs, none of which has more than 20 digits.
bool opens_json(std::string_view start) {
  if (start.starts_with("{\"") || start.starts_with("{}")) return true;
  if (!start.starts_with('[')) return false;
  return start.size() == 1 || start.find_first_of("{\"]", 1) == 1 ||
         std::min(start.find_first_not_of("0123456789", 1), start.size()) > 21;
}

bool reads_as_prime(std::string_view text) {
  try {
    read_probable_prime(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool is_comment(std::string_view text) {
  text = trim_blanks(text);
  return text.starts_with('#') || text.starts_with("//");
}

// Without a header below it, only plain words are a title: anything else may be a damaged prime.
bool is_plain_title(std::string_view text) {
  text = trim_blanks(text);
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return false;
  if (text.find_first_of("^*=[{;\t") != std::string_view::npos || text.find("0x") != std::string_view::npos)
    return false;
  const std::size_t digit = text.find_first_of("0123456789");
  return digit == std::string_view::npos ||
         (text.find(' ') < digit && text.size() < 100 && !reads_as_prime(text));
}

void refuse_binary(std::string_view text, std::uint64_t line) {
  if (line == 1 && (text.starts_with("PK\x03\x04") || text.starts_with("\xd0\xcf\x11\xe0"))) {
    throw InputError("this is a workbook or an archive, not text; save it as CSV");
  }
  if (line == 1 && text.starts_with("\x1f\x8b")) throw InputError("this file is compressed; unpack it first");
  if (line == 1 && text.starts_with("\\begin{tabular}")) {
    throw InputError("this is a LaTeX table; export with --format csv, json or jsonl");
  }
  if (text.find('\0') != std::string_view::npos)
    refuse_line(line, "this is not text in UTF-8, or in UTF-16 with its mark");
}

}  // namespace

std::optional<std::string_view> Reader::next_line() {
  try {
    return lines_.next();
  } catch (const InputError& error) {
    refuse_line(lines_.line_number(), error.what());
  }
}

std::vector<Row> Reader::feed(std::string_view bytes) {
  std::vector<Row> rows;
  lines_.feed(bytes);
  while (const std::optional<std::string_view> text = next_line()) {
    refuse_binary(*text, lines_.line_number());
    if (format_) {
      format_->add(*text, lines_.line_number(), rows);
    } else if (!is_blank_row(*text)) {
      opening_.push_back({std::string(*text), lines_.line_number()});
      if (opening_.size() == kOpeningLines || text->size() > max_expression_bytes) choose_format(rows);
    }
  }
  if (!bytes.empty()) return rows;
  if (!format_) choose_format(rows);
  format_->finish(rows);
  return rows;
}

void Reader::choose_format(std::vector<Row>& rows) {
  std::string start;
  for (const Line& line : opening_) start += trim_blanks(line.text).substr(0, 100);
  std::erase_if(start, [](char c) { return c == ' ' || c == '\t'; });
  if (opens_json(start)) format_ = json_format();
  for (std::size_t i = format_ ? 0 : choose_table_or_lines(); i < opening_.size(); ++i) {
    format_->add(opening_[i].text, opening_[i].number, rows);
  }
  opening_.clear();
}

// Returns how many of the opening lines are titles or the header.
std::size_t Reader::choose_table_or_lines() {
  std::size_t titles = 0;
  for (; titles < opening_.size() && !reads_as_prime(opening_[titles].text); ++titles) {
    if (is_comment(opening_[titles].text) && !opening_[titles].text.starts_with("#,")) continue;
    format_ = format_below_header(opening_[titles].text);
    if (format_) break;
  }
  const bool has_header = format_ != nullptr;
  if (!has_header) {
    format_ = line_format();
    titles = 0;
    while (titles + 1 < opening_.size() && is_plain_title(opening_[titles].text)) ++titles;
  }
  for (const Line& line : std::span(opening_).first(titles)) {
    if (is_comment(line.text) || line.text.starts_with("sep=")) continue;
    notes_.push_back(fmt::format("line {} is taken for a title: {}", line.number, excerpt_of(line.text)));
  }
  return titles + (has_header ? 1 : 0);
}

}  // namespace zeroword::importing

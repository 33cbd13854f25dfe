// One prime a line, or over several where the notation goes on.
#include "host/base/errors.hpp"
#include "host/import/formats.hpp"
#include "host/number/notation.hpp"
#include "host/number/text.hpp"
#include "host/number/typography.hpp"

namespace zeroword::importing {
namespace {

// A spreadsheet saves a single column with quotes, and with separators for the empty ones beside it.
std::string_view bare_statement(std::string_view text) {
  constexpr std::string_view kPadding = " \t\n,;";
  text.remove_prefix(text.find_first_not_of(kPadding));
  text.remove_suffix(text.size() - 1 - text.find_last_not_of(kPadding));
  if (text.starts_with("=\"")) text.remove_prefix(1);
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  if (text.starts_with('\'') && !text.ends_with('\'')) text.remove_prefix(1);
  return text;
}

// Of the format `table`, where two blanks part the columns, and a name may follow as a comment.
std::string_view last_column(std::string_view text) {
  const std::string_view cells = trim_blanks(text.substr(0, text.find("  # ")));
  const std::size_t gap = cells.rfind("  ");
  return gap == std::string_view::npos ? cells : cells.substr(gap + 2);
}

class LineFormat final : public RowFormat {
 public:
  explicit LineFormat(Lines lines) : lines_(lines) {}

  void add(std::string_view text, std::uint64_t line, std::vector<Row>& rows) override {
    if (pending_.empty()) {
      if (is_blank_row(text)) return;
      first_line_ = line;
      if (lines_ == Lines::kLastColumn) text = last_column(text);
      // "#NUM!" and its like stand where a spreadsheet lost a value, and are no comments.
      if (text.starts_with('#') && text.size() > 3 &&
          (text.ends_with('!') || text.ends_with('?') || text == "#N/A") &&
          text.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos) {
        refuse_line(line, "a spreadsheet has replaced this number with " + excerpt_of(text));
      }
    }
    (pending_ += text) += '\n';
    if (pending_.size() > max_expression_bytes) {
      refuse_line(first_line_,
                  "the expression is longer than the limit of 64 KiB, or a bracket is never closed");
    }
    if (!on_first_line(statement_goes_on)) finish(rows);
  }

  void finish(std::vector<Row>& rows) override {
    const std::string statement = on_first_line(without_comments);
    pending_.clear();
    if (is_blank_row(trim_blanks(statement))) return;
    rows.push_back({.line = first_line_, .expression = std::string(bare_statement(statement))});
  }

 private:
  // Reads the pending lines, and gives an error their number.
  template <class Result>
  Result on_first_line(Result (*read)(std::string_view)) const {
    try {
      return read(pending_);
    } catch (const InputError& error) {
      refuse_line(first_line_, error.what());
    }
  }

  Lines lines_;
  std::string pending_;
  std::uint64_t first_line_ = 0;
};

}  // namespace

std::unique_ptr<RowFormat> line_format(Lines lines) { return std::make_unique<LineFormat>(lines); }

}  // namespace zeroword::importing

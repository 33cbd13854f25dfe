// Tables with a header: RFC 4180, with the separators and habits of spreadsheets.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "host/import/formats.hpp"
#include "host/number/text.hpp"

namespace zeroword::importing {
namespace {

using Cells = std::vector<std::string>;

// Nothing where a quote is still open. A quote counts only at the start of a cell, or after Excel's "=".
std::optional<Cells> split_cells(std::string_view text, char separator) {
  Cells cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& cell = cells.back();
    if (quoted && text.substr(i).starts_with("\"\"")) {
      cell += text[i++];
    } else if (quoted && text[i] == '"') {
      quoted = false;
    } else if (!quoted && text[i] == '"' && (trim_blanks(cell).empty() || cell == "=")) {
      quoted = true;
      cell.clear();
    } else if (!quoted && text[i] == separator) {
      cells.emplace_back();
    } else {
      cell += text[i];
    }
  }
  if (quoted) return std::nullopt;
  for (std::string& cell : cells) cell = std::string(trim_blanks(cell));
  return cells;
}

std::vector<Column> columns_of(const Cells& titles) {
  std::vector<Column> columns;
  columns.reserve(titles.size());
  for (const std::string& title : titles) columns.push_back(column_named(title));
  // Two columns for the prime are both read, and must agree.
  if (std::ranges::count(columns, &Row::p) > 1 && std::ranges::count(columns, &Row::expression) == 0) {
    *std::ranges::find(columns, &Row::p) = &Row::expression;
  }
  return columns;
}

// An apostrophe keeps a spreadsheet from reading a cell as a formula or a number.
std::string without_apostrophe(const std::string& cell) {
  return cell.starts_with('\'') && cell.find_first_of("=+-@0123456789") == 1 ? cell.substr(1) : cell;
}

class CsvFormat final : public RowFormat {
 public:
  CsvFormat(char separator, std::vector<Column> columns)
      : separator_(separator), columns_(std::move(columns)) {}

  void add(std::string_view text, std::uint64_t line, std::vector<Row>& rows) override {
    if (pending_.empty()) {
      if (is_blank_row(text) || text.starts_with("# ")) return;
      first_line_ = line;
    }
    const bool stays_open = !pending_.empty() && text.find('"') == std::string_view::npos;
    pending_ += text;
    const std::optional<Cells> cells = stays_open ? std::nullopt : split_cells(pending_, separator_);
    if (!cells) {
      pending_ += '\n';
      if (pending_.size() > kLongestCell) finish(rows);
      return;
    }
    pending_.clear();
    // Files that were joined have a header each.
    if (columns_of(*cells) == columns_) return;
    rows.push_back(row_of(*cells));
  }

  void finish(std::vector<Row>&) override {
    if (!pending_.empty()) refuse_line(first_line_, "a quotation mark is never closed");
  }

 private:
  static constexpr std::size_t kLongestCell = 128 << 10;

  Row row_of(const Cells& cells) const {
    Row row{.line = first_line_};
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      if (i >= columns_.size()) {
        refuse_line(first_line_,
                    fmt::format("it has more cells than the header's {}; quote a cell that holds '{}'",
                                columns_.size(), separator_));
      }
      if (columns_[i] == nullptr) continue;
      std::string& field = row.*columns_[i];
      if (field.empty()) field = without_apostrophe(cells[i]);
    }
    return row;
  }

  char separator_;
  std::vector<Column> columns_;
  std::string pending_;
  std::uint64_t first_line_ = 0;
};

}  // namespace

std::unique_ptr<RowFormat> format_below_header(std::string_view header) {
  std::vector<Column> best;
  char best_separator = ',';
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::optional<Cells> titles = split_cells(header, separator);
    if (!titles) continue;
    std::vector<Column> columns = columns_of(*titles);
    if (!columns_give_a_prime(columns) || columns.size() <= best.size()) continue;
    best = std::move(columns);
    best_separator = separator;
  }
  if (best.size() > 1) return std::make_unique<CsvFormat>(best_separator, std::move(best));
  if (!best.empty()) return line_format();
  // The format `table` of `list`.
  if (trim_blanks(header).starts_with("bits ") && header.ends_with("  expression")) {
    return line_format(Lines::kLastColumn);
  }
  return nullptr;
}

}  // namespace zeroword::importing

#include "host/calc/cells.hpp"

#include <csv.h>

#include <memory>
#include <new>

#include "host/base/errors.hpp"
#include "host/number/text.hpp"

namespace zeroword::calc {
namespace {

void add_cell(void* bytes, std::size_t size, void* cells) {
  std::string_view text = trim_blanks({static_cast<const char*>(bytes), size});
  // ="123" keeps a spreadsheet from rounding.
  if (text.size() > 2 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
  static_cast<Cells*>(cells)->emplace_back(text);
}

}  // namespace

std::optional<Cells> split_cells(std::string_view record, char separator) {
  const bool is_one_line = record.find('\n') == std::string_view::npos;
  csv_parser parser{};
  csv_init(&parser, is_one_line ? 0 : CSV_STRICT);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> release(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, record.size() + 1);
  Cells cells;
  if (csv_parse(&parser, record.data(), record.size(), add_cell, nullptr, &cells) < record.size()) {
    if (csv_error(&parser) != CSV_EPARSE) throw std::bad_alloc();
    throw InputError("a quotation mark is never closed, or is not doubled within its cell");
  }
  // Only a strict parser tells of a quote that is left open.
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, add_cell, nullptr, &cells) != 0) return std::nullopt;
  return cells;
}

}  // namespace zeroword::calc

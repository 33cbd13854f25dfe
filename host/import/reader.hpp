// Rows from the bytes of a file as they arrive. The first lines tell its format, never its name.
#pragma once

#include <memory>
#include <utility>

#include "host/calc/line_splitter.hpp"
#include "host/import/row.hpp"

namespace zeroword::importing {

// Throws an InputError that names the line.
class Reader {
 public:
  // The rows that these bytes complete. No bytes mean the end of the file.
  std::vector<Row> feed(std::string_view bytes);
  // What was passed over, for the user to know.
  std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

 private:
  struct Line {
    std::string text;
    std::uint64_t number = 0;
  };

  std::optional<std::string_view> next_line();
  void choose_format(std::vector<Row>& rows);
  std::size_t choose_table_or_lines();

  calc::LineSplitter lines_;
  std::vector<Line> opening_;  // held until the format is known
  std::unique_ptr<RowFormat> format_;
  std::vector<std::string> notes_;
};

}  // namespace zeroword::importing

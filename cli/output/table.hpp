// Rows in the format that --format names, written as they come and in constant memory.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output/cell.hpp"
#include "cli/output/terminal.hpp"

namespace zeroword::cli {

enum class Format { kTable, kCsv, kJson, kJsonLines, kLatex };

// Throws InputError.
Format parse_format(std::string_view name);
// Tables and LaTeX are read by people, and leave out what would not fit on a line.
inline bool is_for_people(Format format) { return format == Format::kTable || format == Format::kLatex; }

struct Field {
  std::string name;
  Cell value;
};
using Row = std::vector<Field>;

// The fields of `row` with these names, in this order.
Row select(const Row& row, const std::vector<std::string>& names);

using Sink = std::function<void(std::string_view)>;

class Table {
 public:
  // `sample` has the fields of every row: an empty result has a header too.
  Table(Format format, const Row& sample, Sink sink = print);

  void add(const Row& row);
  // Writes the rows that are held back to set the widths of the columns, where more may be long in coming.
  void flush();
  // Ends the document. Without it, as after a failure, JSON is left visibly incomplete.
  void finish();
  std::size_t size() const { return size_; }

 private:
  void begin();
  void write(const Row& row);
  std::string aligned(const std::vector<std::string>& texts) const;

  Format format_;
  Sink sink_;
  Row header_;
  std::vector<Row> held_;  // the first rows, which decide the widths of the columns
  std::vector<std::size_t> widths_;
  std::vector<bool> numeric_;
  bool begun_ = false;
  std::size_t size_ = 0;
  std::size_t written_ = 0;
};

// A part of a record that is itself a table.
struct Section {
  std::string name;
  std::vector<Row> rows;
};

// One thing: an object in JSON, with an array for each section; a line for each field, and then the
// sections' tables, for people; in CSV, which cannot nest, the fields repeated beside each row of each
// section, under names such as `radices.limbs`.
void write_record(Format format, const Row& fields, const std::vector<Section>& sections = {},
                  const Sink& sink = print);

// One value: in the format `table` it stands alone, for `$(…)` in a shell.
void write_value(Format format, const Field& field);

}  // namespace zeroword::cli

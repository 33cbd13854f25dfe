// The cells of one record of a table, by libcsv.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace zeroword::calc {

using Cells = std::vector<std::string>;

// Without their quotes and outer blanks. Nothing where a quote is still open. Throws InputError where a
// record of several lines has a stray quote, which may have swallowed whole rows.
std::optional<Cells> split_cells(std::string_view record, char separator);

}  // namespace zeroword::calc

// One file makes each command: it parses, calls the service and prints.
#pragma once

#include <limits>

#include "cli/options.hpp"
#include "cli/output/table.hpp"

namespace zeroword::cli {

Command search_command();
Command jobs_command();
Command list_command();
Command show_command();
Command import_command();
Command verify_command();
Command bench_command();
Command gen_command();
Command calc_command();
Command serve_command();
Command worker_command();
Command db_command();
Command doctor_command();

inline Format format_of(const Arguments& arguments) {
  return parse_format(arguments.text("format", "table"));
}

// What a field can carry. The service knows the real limits, and names them.
inline constexpr Range kAnyInt32{std::numeric_limits<std::int32_t>::min(),
                                 std::numeric_limits<std::int32_t>::max()};
inline constexpr Range kJobIds{0, std::numeric_limits<std::int64_t>::max()};

}  // namespace zeroword::cli

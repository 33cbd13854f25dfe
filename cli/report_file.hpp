// The file that --report names.
#pragma once

#include <optional>
#include <string>

#include "cli/options.hpp"
#include "cli/report/report.hpp"

namespace zeroword::cli {

class ReportFile {
 public:
  // Throws InputError, before any work is done, where the file cannot be written, or is no report and
  // --force is not given. Leaves it as it is.
  explicit ReportFile(const Arguments& arguments);

  // Does nothing without --report.
  void write(const Report& report) const { write({&report, 1}, {}); }
  void write(std::span<const Report> machines, std::span<const std::string> omissions) const;

 private:
  void spare_foreign_file(const std::string& path) const;

  std::optional<std::string> path_;
  bool force_;
};

}  // namespace zeroword::cli

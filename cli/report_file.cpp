#include "cli/report_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "cli/output/terminal.hpp"
#include "cli/output/whole_file.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cli {
namespace {

std::string report_failure(const std::string& path, int cause) {
  return fmt::format("--report: cannot write {}: {}", path, std::strerror(cause));
}

bool is_report_text(std::string_view text) {
  return text.starts_with("<!doctype html>\n") &&
         text.find("\n<title>zeroword: ") != std::string_view::npos &&
         text.ends_with("</main></body></html>\n");
}

}  // namespace

ReportFile::ReportFile(const Arguments& arguments) : force_(arguments.has("force")) {
  if (!arguments.has("report")) return;
  const std::filesystem::path path = path_.emplace(arguments.text("report"));
  if (path.empty()) throw InputError("--report needs the name of a file");
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw InputError(report_failure(path, EISDIR));
  const std::filesystem::path needed = std::filesystem::exists(path, error) ? path : path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) throw InputError(report_failure(path, errno));
  spare_foreign_file(path);
}

void ReportFile::spare_foreign_file(const std::string& path) const {
  if (force_ || !is_foreign_file(path, is_report_text)) return;
  throw InputError(fmt::format(
      "--report: {} is not a report of zeroword, and was left as it is; --force replaces it", path));
}

void ReportFile::write(std::span<const Report> machines, std::span<const std::string> omissions) const {
  if (!path_) return;
  const std::string page = report_html(machines, omissions);
  spare_foreign_file(*path_);  // again, since the measuring may have taken hours
  if (const int cause = write_whole_file(*path_, page)) throw Error(report_failure(*path_, cause));
  tell("The report is in " + printable(*path_));
}

}  // namespace zeroword::cli

#include "cli/certificate_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/output/whole_file.hpp"
#include "host/base/errors.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::cli {

std::string read_certificate(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(rpc::kLargestMessage - 1024, '\0');
  file.read(text.data(), std::ssize(text));
  if (file) throw InputError(fmt::format("--check: {} is past the limit of 16 MiB", path));
  if (!file.eof()) throw InputError(fmt::format("--check: cannot read {}: {}", path, std::strerror(errno)));
  text.resize(file.gcount());
  return text;
}

void write_certificate(const std::string& path, const std::string& text) {
  if (const int cause = write_whole_file(path, text)) {
    throw Error(fmt::format("--certificate: cannot write {}: {}", path, std::strerror(cause)));
  }
}

}  // namespace zeroword::cli

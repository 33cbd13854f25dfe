#include "cli/certificate_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/output/whole_file.hpp"
#include "host/base/errors.hpp"
#include "host/primality/certificate.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::cli {
namespace {

bool is_certificate_text(std::string_view text) {
  try {
    zeroword::read_certificate(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::string read_certificate(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(rpc::kLargestMessage - 1024, '\0');
  file.read(text.data(), std::ssize(text));
  if (file) throw InputError(fmt::format("--check: {} is past the limit of 16 MiB", path));
  if (!file.eof()) throw InputError(fmt::format("--check: cannot read {}: {}", path, std::strerror(errno)));
  text.resize(file.gcount());
  return text;
}

void write_certificate(const Arguments& arguments, const std::string& text) {
  const std::string path = arguments.text("certificate");
  if (!arguments.has("force") && is_foreign_file(path, is_certificate_text)) {
    throw InputError(fmt::format(
        "--certificate: {} is not a certificate, and was left as it is; --force replaces it", path));
  }
  if (const int cause = write_whole_file(path, text)) {
    throw Error(fmt::format("--certificate: cannot write {}: {}", path, std::strerror(cause)));
  }
}

}  // namespace zeroword::cli

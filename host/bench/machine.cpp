#include "host/bench/machine.hpp"

#include <sys/utsname.h>

#include "host/base/errors.hpp"
#include "host/base/process.hpp"
#include "host/codegen/machines/target.hpp"
#include "host/codegen/run/compiler.hpp"

namespace zeroword {
namespace {

std::string compiler_version() {
  try {
    return codegen::Compiler::find().version();
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

std::string machine_name() {
  if (std::string name = environment("ZEROWORD_MACHINE"); !name.empty()) return name;
  utsname system{};
  uname(&system);
  return system.nodename;
}

Machine this_machine() {
  std::string flags;
  for (const std::string& feature : codegen::processor_features())
    flags += (flags.empty() ? "" : " ") + feature;
  return {machine_name(), codegen::processor_model(), flags, compiler_version()};
}

}  // namespace zeroword

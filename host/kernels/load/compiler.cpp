#include "host/kernels/load/compiler.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <csignal>
#include <cstdlib>

#include "host/base/errors.hpp"
#include "host/base/process.hpp"

namespace zeroword::kernels {

std::optional<std::string> system_compiler() {
  if (const char* chosen = std::getenv("ZEROWORD_CC"); chosen != nullptr && *chosen != '\0') return chosen;
  for (const char* name : {"cc", "gcc", "clang"}) {
    if (find_program(name)) return name;
  }
  return std::nullopt;
}

Compiler Compiler::find() {
  const std::optional<std::string> program = system_compiler();
  if (!program)
    throw Error("kernels need a C compiler, and PATH has no cc: install the package gcc, or set ZEROWORD_CC");
  Compiler compiler;
  compiler.program_ = *program;
  const auto unusable = [&](std::string_view cause) {
    return Error(
        fmt::format("kernels need a C compiler ({}): install the package gcc, or set ZEROWORD_CC", cause));
  };
  ProcessResult result;
  try {
    result = run_process({compiler.program_, "--version"});
  } catch (const Error& error) {
    throw unusable(error.what());
  }
  if (result.status != 0) throw unusable(compiler.program_ + " --version failed");
  compiler.version_ = result.output.substr(0, result.output.find('\n'));
  return compiler;
}

std::vector<std::string> Compiler::command(Language language) const {
  if (language == Language::kAssembler) return {program_, "-shared", "-nostdlib", "-x", "assembler"};
  // The C is unrolled and scheduled already. At -O2, GCC 12 takes up to four times as long, and its code is
  // seldom more than a fifth faster.
  return {program_, "-shared", "-nostdlib", "-pipe", "-fPIC", "-fno-stack-protector", "-Og", "-x", "c"};
}

std::string Compiler::identity(Language language) const {
  // Machines of different kinds may share a home directory.
  utsname system{};
  uname(&system);
  std::string text = fmt::format("{}\n{}\n", static_cast<const char*>(system.machine), version_);
  for (const std::string& word : command(language)) text += word + " ";
  return text;
}

void Compiler::compile(Language language, const std::filesystem::path& source,
                       const std::filesystem::path& object) const {
  std::vector<std::string> arguments = command(language);
  arguments.insert(arguments.end(), {source.string(), "-o", object.string()});
  const ProcessResult result = run_process(arguments);
  if (result.status == 0) return;
  if (result.status == 128 + SIGINT) throw Interrupted();
  throw Error(fmt::format("{} failed on a generated kernel (status {}): {}", program_, result.status,
                          result.output.substr(0, 1000)));
}

}  // namespace zeroword::kernels

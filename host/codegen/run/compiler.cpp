#include "host/codegen/run/compiler.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <csignal>
#include <cstdlib>

#include "host/base/errors.hpp"
#include "host/base/process.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/run/toolchain.hpp"

namespace zeroword::codegen {

std::optional<std::string> system_compiler() {
  if (std::string chosen = environment("ZEROWORD_CC"); !chosen.empty()) return chosen;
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

Compiler Compiler::for_target(const Target& target) const {
  if (!has_guest(target)) return *this;
  Compiler compiler = *this;
  const std::vector<std::string> words = compiler_command(target);
  compiler.flags_.assign(words.begin() + 1, words.end());
  if (!is_foreign(target)) return compiler;
  compiler.architecture_ = target.architecture;
  compiler.program_ = words.front();
  const std::string output = run_process({compiler.program_, "--version"}).output;
  compiler.version_ = output.substr(0, output.find('\n'));
  return compiler;
}

Source Compiler::completed(const Source& source) const {
  if (source.language == Language::kC) return source;
  return {assembler_macros({.architecture = architecture_}, ObjectFormat::kElf) + source.text,
          source.language};
}

std::vector<std::string> Compiler::command(std::span<const Source> sources,
                                           std::span<const std::filesystem::path> files,
                                           Product product) const {
  // The C is unrolled and scheduled already. At -O2, GCC 12 takes up to four times as long, and its code is
  // seldom more than a fifth faster.
  std::vector<std::string> words{program_, "-pipe", "-fPIC", "-fno-stack-protector", "-Og"};
  words.insert(words.end(), flags_.begin(), flags_.end());
  if (product == Product::kLibrary) words.insert(words.end(), {"-shared", "-nostdlib"});
  for (std::size_t i = 0; i < sources.size(); ++i) {
    // The preprocessor takes longer than the assembler, so it runs only where it has work.
    const std::string& text = sources[i].text;
    const bool has_directives =
        text.find("#if") != std::string::npos || text.find("#define") != std::string::npos;
    const char* assembler = has_directives ? "assembler-with-cpp" : "assembler";
    words.insert(words.end(),
                 {"-x", sources[i].language == Language::kC ? "c" : assembler, files[i].string()});
  }
  // A 32-bit processor divides, and shifts long words, in functions of libgcc.
  if (!flags_.empty()) words.emplace_back("-lgcc");
  return words;
}

std::string Compiler::identity(std::span<const Source> sources, Product product) const {
  // Machines of different kinds may share a home directory.
  utsname system{};
  uname(&system);
  std::string text = fmt::format("{}\n{}\n", static_cast<const char*>(system.machine), version_);
  for (const std::string& word :
       command(sources, std::vector<std::filesystem::path>(sources.size()), product))
    text += word + " ";
  for (const Source& source : sources)
    text.append(fmt::format("\n{}\n", source.text.size())).append(source.text);
  return text;
}

void Compiler::compile(std::span<const Source> sources, std::span<const std::filesystem::path> files,
                       Product product, const std::filesystem::path& output) const {
  std::vector<std::string> arguments = command(sources, files, product);
  arguments.insert(arguments.end(), {"-o", output.string()});
  const ProcessResult result = run_process(arguments);
  if (result.status == 0) return;
  if (result.status == 128 + SIGINT) throw Interrupted();
  throw Error(fmt::format("{} failed on a generated kernel (status {}): {}", program_, result.status,
                          shortened(result.output, 1000)));
}

}  // namespace zeroword::codegen

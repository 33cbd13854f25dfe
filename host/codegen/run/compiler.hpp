// A C compiler, which turns generated text into shared objects.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/codegen/machines/target.hpp"

namespace zeroword::codegen {

// $ZEROWORD_CC, or else the first of cc, gcc and clang in PATH.
std::optional<std::string> system_compiler();

struct Source {
  std::string text;
  Language language = Language::kC;
};

// A library is linked with nothing: its process supplies memcpy and the like.
enum class Product { kLibrary, kProgram };

class Compiler {
 public:
  // The system's. Throws Error where there is none.
  static Compiler find();
  // This one where the target is of this architecture, and else its cross compiler; with the target's flags.
  // Throws Error, with the package, where that is missing.
  Compiler for_target(const Target& target) const;

  // The first line of its --version.
  const std::string& version() const { return version_; }
  // Assembler gets the macros that an emitter's text needs.
  Source completed(const Source& source) const;
  // Everything that decides what compile() produces.
  std::string identity(std::span<const Source> sources, Product product) const;
  // Each source's text is in the file of the same index.
  void compile(std::span<const Source> sources, std::span<const std::filesystem::path> files, Product product,
               const std::filesystem::path& output) const;

 private:
  std::vector<std::string> command(std::span<const Source> sources,
                                   std::span<const std::filesystem::path> files, Product product) const;

  const Architecture* architecture_ = &host_architecture();
  std::string program_;
  std::vector<std::string> flags_;
  std::string version_;
};

}  // namespace zeroword::codegen

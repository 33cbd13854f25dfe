// The system's C compiler, which turns generated text into shared objects.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/kernels/targets/target.hpp"

namespace zeroword::kernels {

// $ZEROWORD_CC, or else the first of cc, gcc and clang in PATH.
std::optional<std::string> system_compiler();

class Compiler {
 public:
  // The system's. Throws Error where there is none.
  static Compiler find();

  // The first line of its --version.
  const std::string& version() const { return version_; }
  // Everything but the source that decides what compile() produces.
  std::string identity(Language language) const;
  void compile(Language language, const std::filesystem::path& source,
               const std::filesystem::path& object) const;

 private:
  std::vector<std::string> command(Language language) const;

  std::string program_;
  std::string version_;
};

}  // namespace zeroword::kernels

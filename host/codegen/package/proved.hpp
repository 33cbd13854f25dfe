// A library's files, with algorithms whose kernels the checker has proved from those very files.
#pragma once

#include <functional>

#include "host/codegen/library/sources.hpp"

namespace zeroword::package {

struct ProvedLibrary {
  std::vector<field::Part> parts;
  std::vector<field::SourceFile> files;
  std::string tested_only;  // which kernels are not proved, and why; empty where all are
};

// Whether the words of --algorithm name it for that operation, or for all unless that one is auto.
bool is_pinned(std::span<const std::string> words, std::string_view operation, const std::string& algorithm);

// Where a kernel of Fp or Fp2 is refused, `plan` gets the operation's next algorithm, and `make_parts` is
// called again. A refused kernel of a part is listed as tested only. Throws Error where the words of
// --algorithm pin a refused algorithm, or none is left.
ProvedLibrary proved_library(field::Plan& plan, std::span<const std::string> words, bool wants_proof,
                             const std::function<std::vector<field::Part>()>& make_parts);

}  // namespace zeroword::package

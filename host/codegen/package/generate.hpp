// From a request to a library's files: what `gen`, the RPC Generate and the installed write_library all call.
#pragma once

#include <stop_token>

#include "host/codegen/library/sources.hpp"
#include "host/codegen/package/formulas.hpp"

namespace zeroword::package {

struct Request {
  // Its algorithms may be those of the parts too. The target auto has one lane, since lanes change how a
  // library is called.
  field::Request field;
  bool has_ladder = false;
  int tower = 0;  // the degree of its top field; 0 for none
  std::optional<FormulaSet> formulas;
  bool wants_proof = true;
  std::string language = "c";    // of languages()
  std::string api = "zeroword";  // of apis()
};

struct Library {
  field::Plan plan;
  std::string algorithms;  // every choice, as --algorithm takes them
  std::vector<field::SourceFile> files;
  bool is_measured = false;  // whether timing chose among algorithms
  bool is_checked = false;   // whether it ran here, and agreed with FLINT
  std::string warning;       // why it did not
  std::string tested_only;   // why some kernel is not proved; empty where all are
};

// Runs a library of the target cuda, and throws where it is wrong. Returns why it cannot run here, or
// nothing.
using GpuCheck = std::function<std::optional<std::string>(const Request&)>;

// Proves the kernels, and measures and checks as far as this machine runs the target. Throws InputError,
// before any compiling, for what is unknown or does not fit; Error where a result is wrong or a proof fails;
// and Interrupted.
Library generate(Request request, const GpuCheck& check_on_gpu = {}, const std::stop_token& stop = {});

}  // namespace zeroword::package

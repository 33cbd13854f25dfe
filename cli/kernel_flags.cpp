#include "cli/kernel_flags.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cli/input.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/formula/parser.hpp"
#include "host/codegen/library/goal.hpp"
#include "host/codegen/limbs/layout.hpp"
#include "host/protocols/formulas.hpp"
#include "server/rpc/wire.hpp"

namespace zeroword::cli {

std::string goal_of(const Arguments& arguments) {
  if (arguments.has("goal") && arguments.text("goal").empty())
    throw InputError("--goal needs latency or throughput");
  return std::string(field::goal_name(field::find_goal(arguments.text("goal"))));
}

v1::FormulaFile formula_of(const Arguments& arguments) {
  const std::string name = arguments.text("formula");
  v1::FormulaFile file;
  file.set_name(rpc::utf8(name));
  if (protocols::is_builtin_formula(name)) return file;
  if (std::error_code ignored; name != "-" && !std::filesystem::exists(name, ignored)) {
    throw InputError(fmt::format("--formula: '{}' is no file, and none of: {}", excerpt_of(name, 200),
                                 fmt::join(protocols::builtin_formulas(), ", ")));
  }
  // The parser refuses what is too long.
  Input input(name);
  std::string& text = *file.mutable_text();
  TextDecoder decoder;
  for (bool has_more = true; has_more && text.size() <= formula::kMostFileBytes;) {
    const std::string_view bytes = input.read({});
    has_more = !bytes.empty();
    text += decoder.decode(bytes, !has_more);
  }
  return file;
}

int nonresidue_of(const Arguments& arguments) {
  const auto given =
      arguments.number("nonresidue", {-codegen::kLargestNonresidue, codegen::kLargestNonresidue});
  if (given == 0) throw InputError("--nonresidue: 0 is a square, so i^2 = 0 gives no field");
  return static_cast<int>(given.value_or(0));
}

}  // namespace zeroword::cli

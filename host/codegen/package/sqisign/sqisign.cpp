#include "host/codegen/package/sqisign/sqisign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/library/initialiser.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/machines/shortlist.hpp"
#include "host/codegen/package/proved.hpp"

namespace zeroword::package::sqisign {
namespace {

// SQIsign's precomputed constants have limbs of this width, in Montgomery's form.
constexpr int kRadix = 64;

std::vector<std::string> file_names(const std::string& /*name*/) {
  return {"include/fp.h",        "include/fp2.h",    "sqisign/layer.c",
          "sqisign/layer.cmake", "sqisign/rename.h", "sqisign/restore.h"};
}

// A prime such as 2^521 − 1 would get the plain form, unless one algorithm needs Montgomery's.
void pin_montgomery_form(field::Request& wanted) {
  bool has_form = false;
  for (const std::string_view operation : field::kernel_operations()) {
    for (const codegen::Recipe& recipe : codegen::recipes(operation)) {
      if (!is_pinned(wanted.algorithms, operation, recipe.name)) continue;
      if (recipe.form == codegen::Form::kPlain) {
        throw InputError(
            fmt::format("--api sqisign needs Montgomery's form: leave out the algorithm {}", recipe.name));
      }
      has_form |= recipe.form.has_value();
    }
  }
  if (has_form || !codegen::is_pseudo_mersenne(wanted.p)) return;
  const auto reductions =
      codegen::shortlist(codegen::Layout(wanted.p, kRadix), codegen::find_operation("reduce"),
                         codegen::find_target(wanted.target));
  std::erase(wanted.algorithms, "reduce=auto");
  wanted.algorithms.push_back("reduce=" + reductions.front()->name);
}

void prepare(Request& request) {
  field::Request& wanted = request.field;
  if (wanted.p % 4 != 3)
    throw InputError("--api sqisign needs p = 3 mod 4, since SQIsign's Fp2 has i^2 = -1");
  if (wanted.p == 3) throw InputError("--api sqisign needs p > 3, since SQIsign divides by 3");
  if (wanted.nonresidue != 0 && wanted.nonresidue != -1)
    throw InputError("--api sqisign needs i^2 = -1: leave out --nonresidue");
  if (wanted.target == "auto") wanted.target = field::fastest_target(1).name;
  if (wanted.target != "x64" && wanted.target != "aarch64" && wanted.target != "portable") {
    throw InputError(fmt::format("--api sqisign takes the target x64, aarch64 or portable, not '{}'",
                                 excerpt_of(wanted.target)));
  }
  if (wanted.radix != 0 && wanted.radix != kRadix)
    throw InputError("--api sqisign needs radix 64, which SQIsign's constants have: leave out --radix");
  wanted.radix = kRadix;
  codegen::require_kernel_size(wanted.p);
  pin_montgomery_form(wanted);
}

// The text's identifiers that start as the library's do, such as fp_mul and fp2_t.
std::set<std::string> names_in(std::string_view text, std::string_view name) {
  std::set<std::string> names;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* first = std::find_if(at, text.end(), field::is_in_identifier);
    at = std::find_if_not(first, text.end(), field::is_in_identifier);
    const std::string_view word(first, at);
    const std::size_t after_degree = word.find_first_not_of("0123456789", name.size());
    if (word.starts_with(name) && after_degree != word.npos && word[after_degree] == '_') names.emplace(word);
  }
  return names;
}

// The lines of rename.h and restore.h. The texts tell the names, so those of a ladder, a tower and formulas
// are among them.
field::Values renaming(const std::string& name, const std::string& header, const std::string& functions,
                       const std::string& kernels) {
  std::string renames, restores;
  const auto define = [&](const std::string& macro, const std::string& value) {
    renames += fmt::format("\n#pragma push_macro(\"{0}\")\n#undef {0}\n#define {0} {1}", macro, value);
    restores += fmt::format("\n#pragma pop_macro(\"{}\")", macro);
  };
  define("ZEROWORD_PLAIN_SYMBOLS", "1");
  std::set<std::string> names = names_in(header + functions, name);
  for (const codegen::ExportedKernel& kernel : codegen::exported_kernels(kernels)) {
    names.insert(kernel.name);
    // Its symbol under MemorySanitizer.
    define("zeroword_bare_" + kernel.name, fmt::format("ZEROWORD_BARE({})", kernel.name));
  }
  for (const std::string& own : names) {
    // A macro is no symbol, and the target of an alias stands in a string. Neither leaves NAME.c.
    if (functions.find(fmt::format("#define {}(", own)) == std::string::npos &&
        functions.find(fmt::format("alias(\"{}\")", own)) == std::string::npos)
      define(own, fmt::format("SQISIGN_NAMESPACE(zeroword{})", own.substr(name.size())));
  }
  return {{"RENAMES", renames}, {"RESTORES", restores}};
}

// The templates have SQIsign's names, which the name "fp" leaves as they are.
std::string filled(std::string_view file, const field::Values& values) {
  static const std::map<std::string_view, std::string_view> texts{
#include "sqisign_templates.inc"
  };
  return field::fill_text(texts.at(file), "fp", values);
}

void wrap(const Request& /*request*/, std::span<const formula::Routine> /*routines*/, Library& library) {
  const std::string& name = library.plan.name;
  const codegen::Layout& layout = library.plan.layout;
  const Integer& p = layout.p();
  const auto text_of = [&](const std::string& file) -> std::string& {
    return std::ranges::find(library.files, file, &field::SourceFile::name)->text;
  };
  const bool is_c = library.plan.target->language == codegen::Language::kC;
  const std::string kernel_file = name + (is_c ? "_kernels.c" : "_kernels.S");
  const Integer third = (Integer(3).inverse_mod(p) << layout.r_bits()) % p;
  field::Values values{
      {"HEADING", field::file_heading(name, " * ")},
      {"NAME", name},
      {"PRIME", p.hex()},
      {"DIGITS", p.hex().substr(2)},
      {"LIMBS", std::to_string(layout.size())},
      {"BYTES", std::to_string((p.bits() + 7) / 8)},
      {"THIRD", field::limbs_initialiser(third, kRadix, layout.size())},
      {"KERNEL_FILE", kernel_file},
      {"KERNEL_RULES",
       field::fill_template(is_c ? "kernels_in_c.cmake" : "kernels_in_assembler.cmake", name, {})}};
  values.merge(renaming(name, text_of(name + ".h"), text_of(name + ".c"), text_of(kernel_file)));

  std::string& list = text_of("CMakeLists.txt");
  list.insert(list.find("cmake_minimum_required"), filled("entry.cmake", values));
  for (const std::string file : {"fp.h", "fp2.h"})
    library.files.push_back({"include/" + file, filled(file, values)});
  for (const std::string file : {"layer.c", "rename.h", "restore.h"})
    library.files.push_back({"sqisign/" + file, filled(file, values)});
  values["HEADING"] = field::file_heading(name, "# ");
  library.files.push_back({"sqisign/layer.cmake", filled("layer.cmake", values)});
}

}  // namespace

Wrapper wrapper() { return {"sqisign", file_names, prepare, wrap}; }

}  // namespace zeroword::package::sqisign

#include "host/codegen/library/linkage.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/codegen/library/templates.hpp"
#include "host/codegen/machines/object_format.hpp"

namespace zeroword::field {
namespace {

// The functions and constants. Each declaration starts a line, and its parameters have no such names.
std::set<std::string> declared_symbols(const std::string& name, const std::string& header) {
  std::set<std::string> symbols;
  for (const absl::string_view whole : absl::StrSplit(header, '\n')) {
    const std::string line(whole.substr(0, whole.find_first_of("(;[")));
    if (!line.starts_with("extern const") &&
        (whole.substr(line.size(), 1) != "(" || line.find_first_of(" #/") == 0 || line.starts_with("static")))
      continue;
    std::vector<std::string> words = absl::StrSplit(line, absl::ByAnyChar(" ,*"), absl::SkipEmpty());
    for (std::size_t i = line.starts_with("extern const") ? 3 : 1; i < words.size(); ++i) {
      if (words[i].starts_with(name)) symbols.insert(words[i]);
    }
  }
  return symbols;
}

std::string sanitizer_wrapper(const codegen::ExportedKernel& kernel) {
  std::vector<std::string> parameters, arguments;
  std::string marks;
  for (const int bytes : kernel.written_bytes) {
    arguments.push_back(fmt::format("p{}", arguments.size()));
    parameters.push_back("void *" + arguments.back());
    if (bytes != 0) marks += fmt::format(" __msan_unpoison({}, {});", arguments.back(), bytes);
  }
  return fmt::format("ZEROWORD_WRAP({0}, ({1})) {{\n  zeroword_bare_{0}({2});{3}\n}}\n", kernel.name,
                     fmt::join(parameters, ", "), fmt::join(arguments, ", "), marks);
}

}  // namespace

bool has_prefixed_symbols(const std::string& name) {
  static const std::set<std::string_view> taken{
      "acb", "acf",        "arb",     "arf",     "ca",     "d",    "fmpq",  "fmpz",  "fmpz_mod", "fmpzi",
      "fq",  "fq_default", "fq_nmod", "fq_zech", "gr",     "mag",  "mpf",   "mpfr",  "mpn",      "mpq",
      "mpz", "n",          "n_fq",    "nf_elem", "nfloat", "nmod", "padic", "qadic", "qqbar"};
  return taken.contains(name);
}

std::string link_names_text(const Plan& plan, const std::string& header, const std::string& kernels) {
  if (!has_prefixed_symbols(plan.name)) return "";
  std::set<std::string> symbols = declared_symbols(plan.name, header);
  for (const codegen::ExportedKernel& kernel : codegen::exported_kernels(kernels))
    symbols.insert(kernel.name);
  std::string text =
      "/* FLINT, GMP or MPFR has symbols of these names, so the linker sees others. To keep the C names, "
      "define\n"
      " * ZEROWORD_PLAIN_SYMBOLS for the library and for every file that includes this one. */\n"
      "#ifndef ZEROWORD_PLAIN_SYMBOLS\n";
  for (const std::string& symbol : symbols) text += fmt::format("#define {0} zeroword_{0}\n", symbol);
  return text + "#endif\n\n";
}

std::string kernel_linkage_text(const Plan& plan, const std::string& header, const std::string& kernels) {
  if (plan.target->language != codegen::Language::kAssembler) return "";
  const std::set<std::string> declared = declared_symbols(plan.name, header);
  std::string visibility, wrappers;
  for (const codegen::ExportedKernel& kernel : codegen::exported_kernels(kernels)) {
    visibility +=
        fmt::format("ZEROWORD_{}({});\n", declared.contains(kernel.name) ? "PUBLIC" : "PRIVATE", kernel.name);
    wrappers += sanitizer_wrapper(kernel);
  }
  return fill_template("linkage.c", plan.name, {{"VISIBILITY", visibility}, {"WRAPPERS", wrappers}});
}

}  // namespace zeroword::field

#include "host/codegen/package/python/python.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/package/companion.hpp"
#include "host/codegen/package/python/texts.hpp"

namespace zeroword::package::python {
namespace {

struct Carried {
  std::string_view target;
  std::string_view condition;  // of the preprocessor, where its assembly can be built; empty for C
};

// A package has all of these, unless it is asked for the last alone.
constexpr std::array<Carried, 3> kCarried{
    {{"x64", "defined(__x86_64__) && !defined(__ILP32__) && defined(__GNUC__)"},
     {"aarch64", "defined(__AARCH64EL__) && defined(__LP64__)"},
     {"portable", ""}}};

// Each has a template of its name.
std::vector<std::string> own_files(const std::string& name) {
  const std::string package = "src/" + name;
  return {"pyproject.toml",
          "setup.py",
          "MANIFEST.in",
          package + "/__init__.py",
          package + "/__init__.pyi",
          package + "/py.typed",
          "c/module.c",
          "c/elements.h",
          "c/calls.h",
          "c/formulas.h",
          "c/target.h",
          "c/functions.c",
          "c/kernels.S"};
}

std::string place_of(std::string_view target, const std::string& file) {
  return fmt::format("c/{}/{}", target, file);
}

// With its self-test, which is the way to try the kernels on a machine that `gen` has not seen.
std::vector<std::string> library_names(const std::string& name, const Carried& carried) {
  return {
      name + ".h",      name + ".c",       name + (carried.condition.empty() ? "_kernels.c" : "_kernels.S"),
      name + "_test.c", name + "_bench.c", "Makefile"};
}

std::vector<std::string> file_names(const std::string& name) {
  std::vector<std::string> names = own_files(name);
  for (const Carried& carried : kCarried) {
    for (const std::string& file : library_names(name, carried))
      names.push_back(place_of(carried.target, file));
  }
  return names;
}

// Neither pip nor the file systems of macOS and Windows tell capitals from small letters.
void require_package_name(const std::string& name) {
  const auto is_alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::istringstream names(filled("taken_names.txt", name, {}));
  for (std::string taken; names >> taken;) {
    if (std::ranges::equal(taken, name, is_alike))
      throw InputError(
          fmt::format("a Python package cannot be called {}, since {} is a keyword or a module that it would "
                      "hide: choose "
                      "another --name",
                      name, taken));
  }
}

void prepare(Request& request) {
  if (request.has_ladder || request.tower != 0)
    throw InputError(
        fmt::format("a Python package has Fp, Fp2 and formulas: leave out --{}, or --language python",
                    request.has_ladder ? "ladder" : "tower"));
  std::string& target = request.field.target;
  // A machine that runs no assembly still writes it, for those that do.
  if (target == "auto") target = field::fastest_target(1).name == "aarch64" ? "aarch64" : "x64";
  if (std::ranges::count(kCarried, target, &Carried::target) == 0)
    throw InputError(fmt::format(
        "a Python package carries the targets x64, aarch64 and portable, and not {}: leave out --target",
        excerpt_of(target)));
  require_package_name(request.field.name);
  if (request.formulas) require_python_names(request.formulas->formulas);
}

std::string branch_of(const Carried& carried, const std::string& name) {
  return filled("branch.h", name,
                {{"CONDITION", std::string(carried.condition)}, {"TARGET", std::string(carried.target)}});
}

void wrap(const Request& request, std::span<const formula::Routine> routines, Library& library) {
  const std::string& name = library.plan.name;
  const Integer& p = library.plan.layout.p();
  const std::string_view tuned = library.plan.target->name;
  field::Values values = formula_values(library.plan, routines);
  values.insert({{"BITS", std::to_string(p.bits())},
                 {"PRIME", p.hex()},
                 {"ORDER", (p - 1).hex()},
                 {"ORDER2", (p * p - 1).hex()},
                 {"BRANCHES", ""},
                 {"FP_METHODS", filled("methods.pyi", name, {{"OPERAND", "_InFp"}})},
                 {"FP2_METHODS", filled("methods.pyi", name, {{"OPERAND", "_InFp2"}})}});

  std::vector<field::SourceFile> libraries;
  for (const Carried& carried : std::span(kCarried).last(tuned == "portable" ? 1 : kCarried.size())) {
    const ProvedLibrary each = carried.target == tuned ? ProvedLibrary{.files = library.files}
                                                       : companion_library(request, carried.target);
    for (const field::SourceFile& file : each.files) {
      if (std::ranges::count(library_names(name, carried), file.name) != 0)
        libraries.push_back({place_of(carried.target, file.name), file.text});
    }
    if (carried.condition.empty()) continue;
    values["BRANCHES"] += branch_of(carried, name);
    if (library.tested_only.empty() && !each.tested_only.empty())
      library.tested_only = fmt::format("on {}, {}", carried.target, each.tested_only);
  }

  library.files.clear();
  for (const std::string& path : own_files(name)) {
    values["HEADING"] = field::file_heading(name, path.starts_with("c/") ? " * " : "# ");
    library.files.push_back({path, filled(path.substr(path.rfind('/') + 1), name, values)});
  }
  std::ranges::move(libraries, std::back_inserter(library.files));
}

}  // namespace

Wrapper wrapper() { return {"python", file_names, prepare, wrap}; }

}  // namespace zeroword::package::python

#include "host/codegen/package/rust/rust.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/base/errors.hpp"
#include "host/codegen/machines/shortlist.hpp"
#include "host/codegen/package/companion.hpp"
#include "host/codegen/package/rust/formulas.hpp"
#include "host/codegen/package/rust/kernels.hpp"
#include "host/codegen/package/rust/texts.hpp"
#include "host/codegen/package/rust/vectors.hpp"
#include "host/codegen/run/cache.hpp"

namespace zeroword::package::rust {
namespace {

// Those of every crate, each with its template.
std::map<std::string, std::string> templated_files() {
  std::map<std::string, std::string> files{{"Cargo.toml", "Cargo.toml"},
                                           {"Cargo.lock", "Cargo.lock"},
                                           {"offline/Cargo.toml", "offline.toml"},
                                           {"offline/build.rs", "offline_build.rs"},
                                           {"offline/lib.rs", "offline.rs"}};
  for (const char* module :
       {"backend", "chains", "common", "constants", "divsteps", "fp", "fp2", "lib", "machines", "mask",
        "portable", "roots", "subtle_traits", "tests", "vectors", "words"})
    files.emplace(fmt::format("src/{}.rs", module), fmt::format("{}.rs", module));
  return files;
}

std::vector<std::string> crate_file_names(const std::string& /*name*/) {
  std::vector<std::string> names{"src/formulas.rs", "src/calls.rs"};
  for (const auto& [path, source] : templated_files()) names.push_back(path);
  for (const Machine& machine : kMachines)
    std::ranges::move(kernel_file_names(machine), std::back_inserter(names));
  return names;
}

void prepare_crate(Request& request) {
  if (request.has_ladder || request.tower != 0)
    throw InputError(fmt::format("a crate has Fp, Fp2 and formulas: leave out --{}, or --language rust",
                                 request.has_ladder ? "ladder" : "tower"));
  field::Request& wanted = request.field;
  // A machine that runs no assembler still writes it, for those that do.
  if (wanted.target == "auto") wanted.target = field::fastest_target(1).name == "aarch64" ? "aarch64" : "x64";
  if (wanted.target != "portable" &&
      std::ranges::count(kMachines, codegen::find_target(wanted.target).name, &Machine::target) == 0)
    throw InputError(fmt::format(
        "a crate has the targets x64, aarch64 and portable, and not {}: leave out --target", wanted.target));
  if (wanted.radix != 0 && wanted.radix != 64)
    throw InputError("a crate has limbs of 64 bits: leave out --radix");
  wanted.radix = 64;
  static const std::set<std::string_view> crates{"alloc", "core", "proc_macro", "std", "subtle", "test"};
  if (is_keyword(wanted.name) || crates.contains(wanted.name))
    throw InputError(fmt::format("a crate cannot be called {}, which is {}: choose another --name",
                                 wanted.name,
                                 is_keyword(wanted.name) ? "a keyword of Rust" : "another crate"));
  if (request.formulas) require_function_names(request.formulas->formulas);
}

// The library for another machine, with the same layout and formulas, and the likeliest algorithms.
ProvedLibrary twin_library(const Request& request, std::span<const formula::Routine> routines,
                           field::Plan plan, const Machine& machine) {
  plan.target = &codegen::find_target(machine.target);
  for (auto& [operation, recipe] : plan.recipes)
    recipe = codegen::shortlist(plan.layout, codegen::find_operation(operation), *plan.target).front();
  // Any word but auto keeps the form.
  return proved_with_formulas(plan, std::array{std::string("mul=auto")}, request, routines);
}

// Also notes in the library what the other machine leaves unproved.
std::vector<field::SourceFile> all_kernel_files(const Request& request,
                                                std::span<const formula::Routine> routines,
                                                Library& library) {
  std::vector<field::SourceFile> files;
  if (library.plan.target->language != codegen::Language::kAssembler) return files;
  for (const Machine& machine : kMachines) {
    const ProvedLibrary proved = machine.target == library.plan.target->name
                                     ? ProvedLibrary{.files = library.files}
                                     : twin_library(request, routines, library.plan, machine);
    std::ranges::move(kernel_files(machine, library.plan.name, proved.files), std::back_inserter(files));
    if (library.tested_only.empty() && !proved.tested_only.empty())
      library.tested_only = fmt::format("on {}, {}", machine.target, proved.tested_only);
  }
  return files;
}

std::string command_in(const std::string& header) {
  const std::size_t first = header.find("zeroword gen ");
  return header.substr(first, header.find('\n', first) - first);
}

std::string assurance_of(const Library& library, bool has_kernels) {
  if (!has_kernels) return "//! Nothing: this crate has no assembler, and its Rust is tested only.\n";
  const std::string proof =
      library.tested_only.empty()
          ? "//! The kernels are proved for all inputs. `zeroword verify --library DIR` proves them again."
          : fmt::format("//! Not every kernel is proved: `{}`.", library.tested_only);
  return filled("assurance.rs", {{"PROOF", proof}});
}

void wrap_in_crate(const Request& request, std::span<const formula::Routine> routines, Library& library) {
  const field::Plan& plan = library.plan;
  const std::string& name = plan.name;
  const std::vector<field::SourceFile> kernels = all_kernel_files(request, routines, library);
  field::Values values = constant_values(plan.layout);
  values.merge(machine_values(kernels));
  values.merge(vector_values(plan.layout, routines));
  const bool has_capitals = name != absl::AsciiStrToLower(name);
  values.insert(
      {{"NAME", name},
       // The crate Fp and its type Fp need telling apart.
       {"PATH", has_capitals ? "::" + name : name},
       {"CRATE_ATTRIBUTES", has_capitals ? "#![allow(non_snake_case)]\n" : ""},
       {"VERSION", "0.1.0+" + codegen::digest(values.at("P") + values.at("NONRESIDUE")).substr(0, 8)},
       {"DEFAULT_FEATURES", kernels.empty() ? "\"portable\"" : ""},
       {"GENERATED", "@generated"},
       {"COMMAND", command_in(library.files.front().text)},
       {"PRIME", plan.layout.p().hex()},
       {"ASSURANCE", assurance_of(library, !kernels.empty())},
       {"FORMULAS",
        routines.empty() ? "" : "\n#[rustfmt::skip]\nmod calls;\n#[rustfmt::skip]\npub mod formulas;\n"}});

  std::vector<field::SourceFile> files;
  for (const auto& [path, source] : templated_files()) {
    values["HEADING"] = field::file_heading(name, path.ends_with(".rs") ? "// " : "# ");
    files.push_back({path, filled(source, values)});
  }
  if (!routines.empty()) {
    const std::string heading = field::file_heading(name, "// ");
    const CallsText calls = calls_text(plan, routines);
    files.push_back(
        {"src/formulas.rs",
         filled("formulas.rs", {{"HEADING", heading}, {"FUNCTIONS", public_functions(plan, routines)}})});
    files.push_back({"src/calls.rs", filled("calls.rs", {{"HEADING", heading},
                                                         {"PROTOTYPES", calls.prototypes},
                                                         {"FUNCTIONS", calls.functions}})});
  }
  files.insert(files.end(), kernels.begin(), kernels.end());
  library.files = std::move(files);
  absl::StrReplaceAll({{"`make check`", "`cargo test`"}}, &library.warning);
}

}  // namespace

Wrapper wrapper() { return {"rust", crate_file_names, prepare_crate, wrap_in_crate, verify_crate}; }

}  // namespace zeroword::package::rust

// What `--formula` names, and the workload that times it.
#pragma once

#include "host/codegen/formula/formula.hpp"
#include "host/protocols/workload.hpp"

namespace zeroword::protocols {

// A user's file, or else one of the built-in sets.
struct FormulaFile {
  std::string name;
  std::optional<std::string> text;
};

// For help and completion. "velu-N" stands for every odd degree.
std::span<const std::string_view> builtin_formulas();
bool is_builtin_formula(std::string_view name);

// Throws InputError for a bad file, with its line and column, and where the prime has no such built-in set.
std::vector<formula::Formula> formulas_of(const FormulaFile& file, const Integer& p, int nonresidue = 0);

// A part for each function that the file has for that prime.
Workload formula_workload(const FormulaFile& file, const Integer& p);

}  // namespace zeroword::protocols

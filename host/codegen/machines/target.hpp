// The table of targets. A target names its lowering, and prints the Functions that come out of it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/codegen/ir/function.hpp"
#include "host/codegen/limbs/lowerings/lowering.hpp"
#include "host/codegen/machines/architecture.hpp"

namespace zeroword::codegen {

class Layout;
struct Operation;

enum class Language { kC, kAssembler };
using RecipeNames = std::vector<std::string_view>;

struct Target {
  std::string_view name;
  int radix = 0;              // bits in a limb of the radix that `show` lists for it
  int lanes = 1;              // independent elements in one call
  std::string_view features;  // what the processor needs, as in processor_features(), separated by blanks
  Language language = Language::kC;
  std::unique_ptr<Lowering> (*lowering)(Builder&);
  // A source file of its own; several may be joined into one. Assembler needs the macros of
  // object_format.hpp.
  std::string (*emit)(const Function&);
  const Architecture* architecture = &kAnyArchitecture;
  int word_bits = 64;      // of the word that holds a limb in memory
  int register_bits = 64;  // of the words that the lowering computes with

  // Every radix that it takes, the likeliest to be the fastest for this prime first. Without it, radices.cpp
  // decides.
  std::vector<int> (*radices)(const Integer& p) = nullptr;
  // The names of the recipes that can be the fastest, the likeliest first. They need not fit.
  RecipeNames (*favourites)(const Layout&, const Operation&) = nullptr;
  // False for a recipe that its instructions cannot serve.
  bool (*takes)(const Recipe&) = nullptr;

  // Whether it has the limbs of an element across lanes. It then has no lowering, and takes the recipes with
  // `build_across`; in radix 2^64 also those of the target that `scalar` names.
  bool is_across = false;
  std::string_view scalar;
};

std::span<const Target> targets();
// Throws InputError, with the names that exist.
const Target& find_target(std::string_view name);

template <int... Radices>
std::vector<int> fixed_radices(const Integer& /*p*/) {
  return {Radices...};
}

// For the choice of a radix, in limb products. `quotient_cost` is that of a quotient limb that is not free.
struct MultiplicationWork {
  int limbs;
  double products, subtractions;
};
MultiplicationWork multiplication_work(const Integer& p, int radix, int quotient_cost);

// The radices worth using for this prime: the likeliest to be the fastest first, and the target's own among
// them.
std::vector<int> radices_for(const Target& target, const Integer& p);
// Throws InputError, with the radices that the target takes.
void require_radix(const Target& target, int radix);

std::vector<std::string> features_of(const Target& target);
bool needs_feature(const Target& target, std::string_view feature);
// The features that the target needs and this processor lacks; empty where it runs.
std::string missing_features(const Target& target);

std::string emit_c(const Function& function, bool is_for_gpu);
std::string emit_portable(const Function& function);

// A part of a function, under a name that begins with the function's.
Function named_part(const Function& function, int index);

// The comment that opens a generated function, in C or assembler: what it computes and within what bounds.
std::string contract_comment(const Function& function, int lanes);

// What this processor is and what it can run.

// Of the instruction sets that matter to kernels, those that both the processor and the system support.
const std::vector<std::string>& processor_features();

std::string processor_model();

}  // namespace zeroword::codegen

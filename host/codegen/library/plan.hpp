// From what a user asks for to every choice that decides a library's text.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/codegen/generate.hpp"
#include "host/codegen/library/goal.hpp"

namespace zeroword::field {

struct Request {
  Integer p;
  std::string target = "auto";  // auto: of those that this processor runs, the fastest for each element
  int radix = 0;                // 0: auto
  // "OPERATION=ALGORITHM" pins one operation, and "ALGORITHM" every other that has it. The rest is auto.
  std::vector<std::string> algorithms;
  std::string name = "fp";
  // For the latency, the target auto is the fastest for one element.
  Goal goal = Goal::kNone;
  int nonresidue = 0;  // i² in Fp2; 0: codegen::default_nonresidue
};

struct Plan {
  codegen::Layout layout;
  const codegen::Target* target = nullptr;
  std::string name;
  std::map<std::string_view, const codegen::Recipe*> recipes;  // for each of kernel_operations()

  bool is_for_gpu() const { return target->name == "cuda"; }
};

// The plans in one radix that a request leaves open.
struct Candidates {
  Plan likeliest;
  std::map<std::string_view, std::vector<const codegen::Recipe*>> recipes;
};

// The operations whose kernels a library holds.
std::span<const std::string_view> kernel_operations();

// Of the targets that this processor runs and that have at most that many lanes, the fastest for each
// element.
const codegen::Target& fastest_target(int most_lanes);

// At least one, the likeliest radix first. Throws InputError for a modulus that is composite or too large, a
// bad name or non-residue, and a target, radix or algorithm that is unknown or does not fit.
std::vector<Candidates> candidates(const Request& request);

// Measures nothing; tuning.hpp does. Throws as candidates() does.
Plan likeliest_plan(const Request& request);

// Moves the words of a part out of an --algorithm list: those with one of its keys before "=" or ".", and
// those that are one of its names.
std::vector<std::string> take_words(std::vector<std::string>& words,
                                    std::initializer_list<std::string_view> keys,
                                    std::span<const std::string_view> names = {});

// "mul=friendly,sqr=…", for every operation that has a choice.
std::string pinned_algorithms(const Plan& plan);
// The command that generates this plan's library on any machine.
std::string command_line(const Plan& plan);

}  // namespace zeroword::field

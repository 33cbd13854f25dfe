#include "host/codegen/package/proved.hpp"

#include <gtest/gtest.h>

#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/package/verify.hpp"
#include "tests/support/refusal.hpp"

namespace zeroword::package {
namespace {

field::Plan right_plan() {
  return field::likeliest_plan({.p = power_of_two(94) * 3 - 1, .target = "aarch64"});
}

// Its addition subtracts.
field::Plan wrong_plan() {
  field::Plan plan = right_plan();
  plan.recipes["add"] = plan.recipes.at("sub");
  return plan;
}

std::vector<field::Part> no_parts() { return {}; }

TEST(ProvedLibrary, ARefusedAlgorithmGivesWayToTheNext) {
  field::Plan plan = wrong_plan();
  const ProvedLibrary library = proved_library(plan, {}, true, no_parts);
  EXPECT_EQ(library.tested_only, "");
  EXPECT_EQ(library.files.at(2).text, field::library_files(right_plan()).at(2).text);
}

TEST(ProvedLibrary, ARefusedPinIsNamedWithTheWayOut) {
  for (const std::string word : {"add=plain", "plain"}) {
    field::Plan plan = wrong_plan();
    try {
      proved_library(plan, {&word, 1}, true, no_parts);
      ADD_FAILURE() << word;
    } catch (const Error& error) {
      for (const char* words : {"add=plain", "add=auto", "--no-proof"})
        EXPECT_TRUE(test::mentions(error.what(), words));
    }
  }
}

TEST(ProvedLibrary, AKernelOfAPartThatIsRefusedOrHasNoContractIsTestedOnly) {
  field::Plan plan = right_plan();
  const auto idle = [](const std::string& name) {
    return ".text" + codegen::function_opening({.name = name}, 8, false) + "  ret\n.zw_end " + name + "\n";
  };
  const field::Part part{
      .kernels = field::contract_above(plan, {.name = "fp_wrong", .parameters = {{"r"}}},
                                       field::contract_result(plan.layout.p(), {"r", "r", 0, 1}, "r = 1")) +
                 idle("fp_wrong") + idle("fp_bare")};
  const ProvedLibrary library = proved_library(plan, {}, true, [&] { return std::vector{part}; });
  EXPECT_TRUE(test::mentions(library.tested_only, "but fp_wrong, fp_bare,"));
  for (const KernelVerdict& verdict : verify_files(library.files)) {
    EXPECT_EQ(verdict.failure, "");
    EXPECT_EQ(verdict.is_tested_only, verdict.symbol == "fp_wrong" || verdict.symbol == "fp_bare");
  }
}

}  // namespace
}  // namespace zeroword::package

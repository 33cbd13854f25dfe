// The target armv7 as assembled objects: its instruction counts against Bos and Friedberger's, and the same
// text as Thumb-2. The sweeps compare every recipe's A32 code with FLINT.
#include <fmt/core.h>

#include <fstream>
#include <map>
#include <sstream>

#include "host/base/process.hpp"
#include "host/codegen/machines/object_format.hpp"
#include "host/codegen/run/guest/guest.hpp"
#include "host/codegen/run/toolchain.hpp"
#include "tests/host/codegen/kernels/support.hpp"

namespace zeroword::codegen {
namespace {

// The columns of the paper's Table 2.
struct Armv7Census {
  int multiplications = 0;
  int additions = 0;
  int others = 0;  // ldr, str, mov and eor; here also the prologue and the epilogue
};

class Armv7 : public testing::Test {
 protected:
  void SetUp() override {
    for (const Tool tool : {Tool::kCompiler, Tool::kObjdump, Tool::kEmulator}) {
      if (const auto reason = missing_tool(target_, tool)) GTEST_SKIP() << *reason;
    }
  }

  // The object's disassembly.
  std::string assemble(const std::string& text, std::vector<std::string> command) const {
    const std::string source = scratch_.path() / "kernel.S", object = scratch_.path() / "kernel.o";
    std::ofstream(source) << kernels_prelude(target_) << text;
    command.insert(command.end(), {"-Wa,--fatal-warnings", "-c", source, "-o", object});
    const ProcessResult built = run_process(command);
    if (built.status != 0) throw Error(built.output);
    return run_process({require_tool(target_, Tool::kObjdump), "-d", "--no-show-raw-insn", object}).output;
  }

  // How often each mnemonic occurs in a reduction's object.
  std::map<std::string, int> mnemonics(const Integer& p, const char* recipe) const {
    const Function function = generate(Layout(p, 32), reduce(), find_recipe("reduce", recipe), target_);
    std::istringstream lines(assemble(target_.emit(function), compiler_command(target_)));
    std::map<std::string, int> counts;
    for (std::string line; std::getline(lines, line);) {
      if (line.find(":\t") == std::string::npos) continue;
      std::string address, mnemonic, destination;
      std::istringstream(line) >> address >> mnemonic >> destination;
      ++counts[destination == "sp," ? "frame" : mnemonic];
    }
    return counts;
  }

  // Compares the functions of that text with FLINT.
  void check_in_guest(const Layout& layout, const std::vector<std::pair<const Operation*, Function>>& kernels,
                      const std::string& text) const {
    const auto guest =
        std::make_shared<const Guest>(scratch_.cache(), target_, std::vector{Source{text, target_.language}});
    for (const auto& [operation, function] : kernels) {
      const Kernel kernel{.declaration = function, .guest = guest, .word_bits = 32};
      const Runner run = [&](auto arguments) { kernel.run(arguments); };
      check_kernel(layout, *operation, function, 1, run, {4, test::seed()});
    }
  }

  const Target& target_ = find_target("armv7");
  ScratchDirectory scratch_;
};

Armv7Census armv7_census(const std::map<std::string, int>& mnemonics) {
  Armv7Census census;
  for (const auto& [mnemonic, count] : mnemonics) {
    if (mnemonic.starts_with("um") || mnemonic.starts_with("mul") || mnemonic.starts_with("mla")) {
      census.multiplications += count;
    } else {
      (mnemonic.starts_with("ad") ? census.additions : census.others) += count;
    }
  }
  return census;
}

TEST_F(Armv7, MeetsTable2OfBosAndFriedberger) {
  // The paper's rows without a zero word are for any m below 2^382. This one has no word that is 0 or 1.
  const Integer dense = parse_number("2^391*19^88-1");
  struct TableRow {
    Integer p;
    const char* recipe;
    const char* workhorse;
    Armv7Census paper;
  };
  for (const TableRow& row : std::vector<TableRow>{
           {parse_number("2^372*3^239-1"), "product-scanning", "umlal", {312, 731, 1101 + 347}},
           {dense, "product-scanning", "umlal", {288, 677, 1027 + 322}},
           {paper_prime(), "product-scanning", "umlal", {264, 627, 955 + 298}},
           {dense, "large-radix", "umaal", {288, 60, 1344 + 44}},
           {paper_prime(), "large-radix", "umaal", {264, 104, 1296 + 66}}}) {
    SCOPED_TRACE(fmt::format("{} with {} multiplications", row.recipe, row.paper.multiplications));
    const std::map<std::string, int> counts = mnemonics(row.p, row.recipe);
    const Armv7Census ours = armv7_census(counts);
    fmt::print("{}: {} multiplications; {} additions, against {}; {} others, against {}\n", row.recipe,
               ours.multiplications, ours.additions, row.paper.additions, ours.others, row.paper.others);
    EXPECT_EQ(ours.multiplications, row.paper.multiplications);
    EXPECT_LE(ours.additions, row.paper.additions);
    EXPECT_LE(ours.others, row.paper.others);
    EXPECT_GT(2 * counts.at(row.workhorse), ours.multiplications);
  }
}

TEST_F(Armv7, EveryReductionSkipsTheZeroWord) {
  for (const char* recipe : {"hybrid-scanning", "caching"})
    EXPECT_EQ(armv7_census(mnemonics(paper_prime(), recipe)).multiplications, 264) << recipe;
}

TEST_F(Armv7, TheSameTextIsThumbForCortexM4) {
  for (const char* prime : {"2^128*3^76*5^2*7-1", "2^320-197"}) {
    SCOPED_TRACE(prime);
    const Layout layout(parse_number(prime), 32);
    std::vector<std::pair<const Operation*, Function>> kernels;
    std::string text;
    for (const Operation& operation : operations()) {
      const std::vector<const Recipe*> fitting = fitting_recipes(layout, operation, target_);
      for (const Recipe* recipe : fitting) {
        if (fitting.size() > 1 && operation.name != "reduce" && !recipe->name.ends_with("caching")) continue;
        kernels.emplace_back(&operation, generate(layout, operation, *recipe, target_));
        text += target_.emit(kernels.back().second);
      }
    }
    const std::string listing = assemble(
        text, {require_tool(target_, Tool::kCompiler), "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=soft"});
    EXPECT_NE(listing.find("ldr.w"), std::string::npos);
    // The guest is an A-profile Linux process, which enters Thumb-2 by the address of the function.
    const std::string thumb = "#define __thumb__ 1\n" + text;
    EXPECT_NE(assemble(thumb, compiler_command(target_)).find("ldr.w"), std::string::npos);
    check_in_guest(layout, kernels, thumb);
  }
}

// Loads and stores reach 4,095 bytes, and these frames are larger.
TEST_F(Armv7, ReachesAllOfALargeFrame) {
  std::mt19937_64 random(test::seed());
  const Layout layout(random_modulus(random, 4096, 64), 32);
  const Operation& operation = find_operation("fp2-mul");
  const Function looped = generate(layout, operation, find_recipe("fp2-mul", "looped-caching"), target_);
  ASSERT_GT(4 * looped.scratch_limbs, 4096);

  // Every sum is formed before the first is used, so all of them are spilled.
  constexpr int kLimbs = 1100;
  const Layout small(parse_number("2^127-1"), 32);
  const Recipe hoarder{"hoarder", [](const Layout&) { return std::nullopt; },
                       [](Steps& steps, const Layout& field, std::span<const Wide> in) {
                         std::vector<Wide> sums(kLimbs / field.size());
                         for (std::size_t i = 0; i < sums.size(); ++i) {
                           sums[i] = i == 0 ? in[0] : steps.subtract_modulo(sums[i - 1], in[1], field.p());
                           steps.normalise(sums[i]);
                         }
                         // sums[1] is a − b. Every sum is taken from it, and then given back.
                         Wide result = sums[1];
                         for (const Wide& sum : sums) result = steps.subtract_modulo(result, sum, field.p());
                         for (const Wide& sum : sums)
                           result = steps.subtract_modulo(result, steps.subtract_modulo({}, sum, field.p()),
                                                          field.p());
                         return std::vector{result};
                       }};
  const Function spilling = generate(small, find_operation("sub"), hoarder, target_);
  const std::string spilling_text = target_.emit(spilling);
  ASSERT_NE(spilling_text.find(", sp, #4096"), std::string::npos);

  for (const std::string mode : {"", "#define __thumb__ 1\n"}) {
    check_in_guest(layout, {{&operation, looped}}, mode + target_.emit(looped));
    check_in_guest(small, {{&find_operation("sub"), spilling}}, mode + spilling_text);
  }
}

}  // namespace
}  // namespace zeroword::codegen

#include "host/proof/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/proof/claims.hpp"

namespace zeroword::proof {
namespace {

struct Reader {
  std::string_view target, instruction_set;
  int word_bits, lanes;
  void (*run)(Machine&);
};

constexpr std::array kReaders{
    Reader{"x64", "x86_64", 64, 1, run_x86},      Reader{"avx2", "x86_64", 64, 4, run_x86},
    Reader{"avx512", "x86_64", 64, 8, run_x86},   Reader{"avx512ifma", "x86_64", 64, 8, run_x86},
    Reader{"aarch64", "aarch64", 64, 1, run_arm}, Reader{"armv7", "armv7", 32, 1, run_arm}};

void prove_contract(const Promises& promises, const Contract& contract, const Listing& listing) {
  if (contract.results.empty()) throw Unproved("the contract has no result");
  Machine machine = run_kernel(promises, contract, listing);
  Program& program = machine.program;
  for (const Result& result : contract.results) {
    std::vector<std::pair<Integer, Term>> terms;
    for (const auto& [factor, inputs] : result.value) {
      Term term = program.constant(1);
      for (const int input : inputs) term = program.product(term, machine.inputs()[input]);
      terms.emplace_back(factor, term);
    }
    const Operand& operand = result.operand;
    prove(program,
          {operand.name, machine.limbs_of(operand), operand.max, result.scale, program.sum(terms),
           result.modulus},
          promises.p);
  }
}

}  // namespace

bool covers_target(std::string_view target) {
  return std::ranges::count(kReaders, target, &Reader::target) != 0;
}

Machine run_kernel(const Promises& promises, const Contract& contract, const Listing& listing) {
  const auto reader = std::ranges::find(kReaders, promises.target, &Reader::target);
  if (reader == kReaders.end() || reader->word_bits != promises.word_bits ||
      reader->lanes != promises.lanes || promises.radix > promises.word_bits || promises.p < 3) {
    throw Unproved("the checker does not know this target and layout");
  }
  if (reader->instruction_set != listing.instruction_set)
    throw Unproved("the frame's macros are those of another instruction set");
  if (!listing.entries.contains(contract.symbol)) throw Unproved("the text exports no such kernel");
  Machine machine(promises, contract, listing);
  reader->run(machine);
  return machine;
}

std::vector<Verdict> prove_kernels(const Promises& promises, std::string_view assembler) {
  const Listing listing = read_listing(assembler);
  std::vector<Verdict> verdicts;
  for (const Contract& contract : promises.contracts) {
    Verdict& verdict = verdicts.emplace_back(Verdict{contract.symbol});
    try {
      prove_contract(promises, contract, listing);
    } catch (const Unproved& failure) {
      verdict.failure = failure.what();
    }
  }
  for (const std::string& symbol : listing.exported) {
    if (std::ranges::count(promises.contracts, symbol, &Contract::symbol) +
            std::ranges::count(promises.tested_only, symbol) ==
        0)
      verdicts.push_back({symbol, "the header has no contract for it"});
  }
  return verdicts;
}

}  // namespace zeroword::proof

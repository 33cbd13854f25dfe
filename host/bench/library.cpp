#include "host/bench/library.hpp"

#include <array>

#include <algorithm>
#include "host/codegen/library/check.hpp"

namespace zeroword {
namespace {

// A trial with what it refers to.
struct LibraryOperands {
  LibraryOperands(std::shared_ptr<const field::Field> loaded, int degree, std::mt19937_64& random)
      : library(std::move(loaded)),
        flint(library->plan().layout, degree),
        trial(*library, flint,
              sample_inputs(flint, library->plan().layout, library->lanes(), library->bytes(), random),
              library->bytes(), 1) {}

  std::shared_ptr<const field::Field> library;
  field::Reference flint;
  field::Trial trial;
};

}  // namespace

// Those that GMP has a baseline for.
std::vector<std::string> library_operations() {
  return {"inv",      "sqrt",    "pow",     "legendre", "select",   "cswap",   "is-equal", "from-bytes",
          "to-bytes", "fp2-add", "fp2-sub", "fp2-neg",  "fp2-half", "fp2-inv", "fp2-sqrt", "fp2-pow"};
}

Subject LibraryShelf::subject(const KernelSet& set) {
  const auto build = [this,
                      request = field::Request{set.prime->p, std::string(set.target->name), set.radix}] {
    return std::make_shared<const field::Field>(field::likeliest_plan(request), cache_);
  };
  std::unique_lock lock(mutex_);
  std::shared_future<SharedField>& entry = fields_[{set.prime, set.target, set.radix}];
  if (!entry.valid()) entry = std::async(std::launch::deferred, build);
  const std::shared_future<SharedField> built = entry;
  lock.unlock();
  const SharedField& library = built.get();

  const int degree = set.op.starts_with("fp2-") ? 2 : 1;
  const field::ApiFunction& function = *std::ranges::find(
      field::api(), set.op, [&](const field::ApiFunction& each) { return each.operation(degree); });
  std::mt19937_64 random(set.prime->p.low_word());
  Subject subject{untimed_row(set)};
  subject.row.algorithm = kLibraryAlgorithm;
  subject.row.code_hash = library->code_hash();
  for (int copy = 0; copy < kPlacements; ++copy) {
    for (const bool in_place : {true, false}) {
      const auto operands = std::make_shared<LibraryOperands>(library, degree, random);
      const field::DirectCall call =
          operands->trial.prepare_call(function, in_place ? 0 : field::Trial::kApart);
      (in_place ? subject.placements : subject.independent).emplace_back([call, operands](int length) {
        for (int i = 0; i < length; ++i) call();
      });
    }
  }
  return subject;
}

}  // namespace zeroword

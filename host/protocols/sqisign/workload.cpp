// Timed: one verification of the level's known answer in each lane, from bytes. The check is that it is
// valid, and invalid once its message is altered.
#include "host/protocols/table.hpp"

#include "host/base/errors.hpp"
#include "host/protocols/sqisign/verifier.hpp"

namespace zeroword::protocols {
namespace {

class SqisignRun final : public Run {
 public:
  explicit SqisignRun(const Setting& setting)
      : library_(setting.plan, formula::method_of(setting.algorithm), setting.cache, setting.purpose),
        rows_(library_.field.lanes(), example_) {}

  void run(int /*part*/) override { is_valid_ = verifier_.verify(rows_); }
  const field::Field& library(int /*part*/) const override { return library_.field; }

  void check() override {
    if (is_valid_ != (field::Mask{1} << rows_.size()) - 1)
      throw Error("a known answer of SQIsign is refused");
    const std::string altered = example_ + '.';
    if (verifier_.verify(std::array{std::string_view(altered)}) != 0)
      throw Error("a signature of SQIsign passes for another message");
  }

 private:
  sqisign::Library library_;
  sqisign::Verifier verifier_{library_};
  std::string example_ = library_.level.example_bytes();
  std::vector<std::string_view> rows_;
  field::Mask is_valid_ = 0;
};

std::optional<std::string> sqisign_misfit(const Integer& p) {
  if (sqisign::level_of(p) != nullptr) return std::nullopt;
  return std::string(sqisign::kWhichPrimes);
}

}  // namespace

Workload sqisign_verify_workload() {
  return {.name = "sqisign-verify",
          .summary = "one verification of SQIsign's round 3, for its three primes",
          .parts = {""},
          .algorithms = theta::method_algorithms(),
          .misfit = sqisign_misfit,
          .prepare = [](const Setting& setting) { return std::make_unique<SqisignRun>(setting); }};
}

}  // namespace zeroword::protocols

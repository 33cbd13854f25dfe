// Timed: from two curves and the kernel's generators to the coefficients of the codomain's curves. The check
// is that the last surface splits, that the generators' images vanish on its first curve, and that its second
// has j = 1728, as Kani's lemma predicts.
#include "host/protocols/table.hpp"

#include <fmt/core.h>

#include "host/base/errors.hpp"
#include "host/protocols/curves/montgomery.hpp"
#include "host/protocols/theta/kani.hpp"

namespace zeroword::protocols {
namespace {

// 3·N(α) + N(γ) of kani.cpp is at least 3 + 5.
constexpr int kShortestThetaChain = 3;

// The generators have four times the order of the kernel's.
int longest_theta_chain(const Integer& p) { return (p + 1).trailing_zeros() - 2; }

class ThetaChainRun final : public Run {
 public:
  ThetaChainRun(const Setting& setting, int length)
      : library_(setting.plan, formula::method_of(setting.algorithm), setting.cache, setting.purpose),
        chain_(w_, library_, length) {
    constexpr int kMostKernels = 200;
    theta::KaniKernels kernels(w_, length, setting.seed, setting.stop);
    for (int drawn = 0; drawn < kMostKernels && has_split_ == 0; ++drawn) {
      kernel_ = kernels.draw();
      has_split_ = chain_.walk(codomain_, kernel_);
    }
  }

  void run(int /*part*/) override { has_split_ = chain_.walk(codomain_, kernel_); }
  const field::Field& library(int /*part*/) const override { return library_.field; }

  void check() override {
    if (has_split_ != w_.all_lanes()) throw Error("a chain of (2,2)-isogenies does not end on a product");
    curves::set_curve(w_, second_, codomain_[1]);
    curves::j_invariant(w_, j_.x, second_);
    w_.f().set_small(j_.z, 1728);
    if (w_.f().is_equal(j_.x, j_.z) != w_.all_lanes())
      throw Error("a chain of (2,2)-isogenies does not end on the curve that Kani's lemma predicts");
  }

 private:
  theta::Library library_;
  curves::Workspace w_{library_};
  theta::Chain chain_;
  theta::Kernel kernel_;
  std::array<curves::Element, 2> codomain_{w_.element(), w_.element()};
  curves::Mask has_split_ = 0;
  curves::Curve second_ = w_.curve();
  curves::Point j_ = w_.point();
};

std::optional<std::string> theta_chain_misfit(const Integer& p) {
  if (longest_theta_chain(p) >= kShortestThetaChain) return std::nullopt;
  return fmt::format("it needs p = 2^x*m - 1 with x of at least {}, and here x is {}",
                     kShortestThetaChain + 2, (p + 1).trailing_zeros());
}

std::unique_ptr<Run> prepare_theta_chain(const Setting& setting) {
  const int longest = longest_theta_chain(setting.plan.layout.p());
  const int length = setting.length == 0 ? longest : setting.length;
  if (length < kShortestThetaChain || length > longest)
    throw InputError(fmt::format("theta-chain takes a length from {} to {} on this prime, not {}",
                                 kShortestThetaChain, longest, length));
  return std::make_unique<ThetaChainRun>(setting, length);
}

}  // namespace

Workload theta_chain_workload() {
  return {.name = "theta-chain",
          .summary = "a chain of (2,2)-isogenies between products of curves, for p = 2^x*m - 1 with any m",
          .parts = {""},
          .algorithms = theta::method_algorithms(),
          .misfit = theta_chain_misfit,
          .prepare = prepare_theta_chain,
          .longest_length = longest_theta_chain,
          .shortest_length = kShortestThetaChain};
}

}  // namespace zeroword::protocols

#pragma once

#include "host/search/exhaustive/engine.hpp"

namespace zeroword::cuda {

// One GPU. The threads that share an engine take turns at it.
class GpuDevice : public Device {
 public:
  // Without fast doubles the sieve runs on integers.
  GpuDevice(int ordinal, std::string model, bool fast_doubles = true)
      : ordinal_(ordinal), model_(std::move(model)), fast_doubles_(fast_doubles) {}

  std::string id() const override { return "cuda:" + std::to_string(ordinal_); }
  std::string name() const override { return id() + " (" + model_ + ")"; }
  std::unique_ptr<Engine> make_engine(const Workload& workload) const override;
  std::shared_ptr<const sample::Sampler> make_sampler(const sample::Table& table) const override;

 private:
  int ordinal_;
  std::string model_;
  bool fast_doubles_;
};

}  // namespace zeroword::cuda

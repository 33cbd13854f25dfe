#pragma once

#include "host/search/exhaustive/audit.hpp"
#include "host/search/method.hpp"

namespace zeroword {

// Engine `direct` or `sieve` on one device, audited by the other.
class ExhaustiveFinder : public Finder {
 public:
  ExhaustiveFinder(Plan plan, const Execution& execution, const Accelerators& accelerators);

  std::string engine() const override { return name_of(engine_->kind()); }
  std::string device() const override { return device_->name(); }
  bool on_cpu() const override { return device_->id().starts_with("cpu"); }
  std::vector<std::string> notes() const override { return notes_; }
  std::vector<Hit> search(ShardRange range, const std::stop_token& stop) const override;
  Forecast forecast(int threads) const override;

 private:
  Plan plan_;
  std::vector<std::string> notes_;
  std::shared_ptr<const Device> device_;
  std::unique_ptr<CheckedEngine> engine_;
  std::unique_ptr<Audit> audit_;
  int gpus_ = 1;
};

}  // namespace zeroword

// Decides between the processor and an accelerator, by timing each on the rows that a stream really sends.
//
// The processor starts. Once it has worked for long enough to repay the other's compiling, the accelerator
// takes over, and stays while it is the faster. After a loss it gets another turn when the processor's time
// has grown fourfold, since batches may have changed; so the turns cost an ever smaller share.
#pragma once

#include <cstddef>

namespace zeroword::calc {

enum class Side { kProcessor, kAccelerator };

class Contest {
 public:
  explicit Contest(double patience_seconds) : next_turn_(patience_seconds) {}

  // A run has ended. `seconds` is the wall time for which that side has been at work since its last record.
  void record(Side side, std::size_t bytes, double seconds);
  bool wants_accelerator() const { return wants_accelerator_; }

 private:
  struct Tally {
    double bytes = 0;
    double seconds = 0;
  };

  double next_turn_;
  bool wants_accelerator_ = false;
  Tally processor_;    // recent runs weigh most
  Tally accelerator_;  // of this round
  double processor_seconds_ = 0;
  int runs_ = 0;  // in this turn
};

}  // namespace zeroword::calc

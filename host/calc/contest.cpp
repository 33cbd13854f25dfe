#include "host/calc/contest.hpp"

#include <cmath>

namespace zeroword::calc {

void Contest::record(Side side, std::size_t bytes, double seconds) {
  constexpr int kRunsInRound = 4;
  constexpr double kMemorySeconds = 1;
  if (side == Side::kProcessor) {
    const double kept = std::exp(-seconds / kMemorySeconds);
    processor_ = {processor_.bytes * kept + static_cast<double>(bytes), processor_.seconds * kept + seconds};
    processor_seconds_ += seconds;
    wants_accelerator_ = wants_accelerator_ || processor_seconds_ >= next_turn_;
    return;
  }
  // The first run of a turn pays for allocating and for waking the device.
  if (!wants_accelerator_ || runs_++ == 0) return;
  accelerator_.bytes += static_cast<double>(bytes);
  accelerator_.seconds += seconds;
  if (runs_ <= kRunsInRound) return;
  wants_accelerator_ = accelerator_.bytes * processor_.seconds > processor_.bytes * accelerator_.seconds;
  accelerator_ = {};
  runs_ = wants_accelerator_ ? 1 : 0;
  next_turn_ = 4 * processor_seconds_;
}

}  // namespace zeroword::calc

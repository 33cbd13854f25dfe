// The known-answer test of the engines.
#pragma once

#include <string>
#include <vector>

#include "host/search/device.hpp"

namespace zeroword {

enum class EngineKind;
struct Spec;

// Runs a small search on the inner loop that `spec` needs, with a hit planted in every word. Throws Error
// where the engine finds other hits than a plain enumeration with big integers.
void require_known_answers(EngineKind kind, const Device& device, const Spec& spec);
// The same for every inner loop that the engine has.
void require_known_answers(EngineKind kind, const Device& device);

struct EngineCheck {
  enum class Outcome { kPassed, kFailed, kSkipped };
  std::string engine;
  std::string device;
  Outcome outcome = Outcome::kSkipped;
  std::string detail;  // why it failed or was skipped
};

// Every engine on every instruction set and accelerator; skipped where this machine lacks one.
std::vector<EngineCheck> check_engines(const Accelerators& accelerators);

}  // namespace zeroword

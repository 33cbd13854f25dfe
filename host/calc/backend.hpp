// Whatever runs one calculation over packed rows: the processor, or an accelerator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "host/calc/calculation.hpp"
#include "host/number/integer.hpp"

namespace zeroword::calc {

class Backend {
 public:
  virtual ~Backend() = default;

  // The rows that keep it busy in one run. Smaller batches that are waiting are joined up to this size; a run
  // may still have any number of rows.
  virtual std::size_t preferred_rows() const = 0;

  // The caller has checked that these are whole rows, at least one, with every element below p. Several
  // threads may call it at once, so that one's transfers overlap another's work. Throws Interrupted, and
  // Error where a device fails.
  virtual Results run(std::string_view operands, std::span<const std::uint32_t> pairs,
                      const std::stop_token& stop) = 0;
};

struct BackendRequest {
  Integer p;  // a probable prime of a size that kernels take
  Calculation calculation;
  int radix = 0;                        // 0: auto
  std::vector<std::string> algorithms;  // as in field::Request
  int nonresidue = 0;                   // i² in Fp2; 0: the default
};

// The target "cuda". Both functions are empty in a program that was built without it, and may be called from
// several threads at once.
struct Accelerator {
  // Why it cannot be used on this machine; nothing where it can.
  std::function<std::optional<std::string>()> why_unavailable;
  // May take seconds. Throws InputError for a request that it does not take, and Error where it fails.
  std::function<std::unique_ptr<Backend>(const BackendRequest&)> make;
};

}  // namespace zeroword::calc

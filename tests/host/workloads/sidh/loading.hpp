// Fields for the tests of sidh and sike.
#pragma once

#include <string_view>

#include "host/field/field.hpp"
#include "tests/host/kernels/support.hpp"
#include "tests/support/selection.hpp"

namespace zeroword::workloads::sidh {

inline std::string_view one_lane_target() { return field::fastest_target(1).name; }
// The same as one_lane_target() on a processor without vectors.
inline std::string_view widest_target() { return field::fastest_target(32).name; }

struct Loaded {
  Loaded(const Integer& p, std::string_view target)
      : field(field::likeliest_plan({.p = p, .target = std::string(target)}), cache, field::Purpose::kCheck) {
  }

  kernels::ScratchDirectory scratch;
  kernels::KernelCache cache = scratch.cache();
  field::Field field;
};

}  // namespace zeroword::workloads::sidh

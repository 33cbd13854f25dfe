#pragma once

#include <span>

#include "host/search/spec.hpp"

namespace zeroword {

struct Preset {
  const char* name;
  const char* summary;
  SpecFlags flags;
};

std::span<const Preset> presets();

// The flags, over those of the preset that they name.
SpecFlags with_preset(SpecFlags flags);

}  // namespace zeroword

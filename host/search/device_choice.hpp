#pragma once

#include "host/search/device.hpp"

namespace zeroword {

// The device that --device names. Where `auto` falls back on the CPU, it says why in `notes`. Throws
// InputError for an unknown name, and Error for a GPU that is absent.
std::shared_ptr<const Device> choose_device(const std::string& choice, const Accelerators& accelerators,
                                            std::vector<std::string>& notes);

// The same, but `auto` and `cuda` give every GPU of the machine.
std::vector<std::shared_ptr<const Device>> choose_devices(const std::string& choice,
                                                          const Accelerators& accelerators,
                                                          std::vector<std::string>& notes);

}  // namespace zeroword

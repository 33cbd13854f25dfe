// Stands in for the CUDA runtime. The engines' host side runs on Thrust's host system, and each launch runs
// the PTX that nvcc put in the program's own library. Every ordinal is a device with memory of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

namespace zeroword::test {

struct EmulatedRuntime {
  // Each kernel of the library, by the name of its body, with the PTX instructions that it has executed.
  static std::map<std::string, std::uint64_t> instructions();
  // Allocations that were not freed with their own device current.
  static std::size_t allocations();
  // Forgets faults, counts and allocations. From now on the PTX has `wrong` wherever it had `right`.
  static void reset(const std::string& right = "", const std::string& wrong = "");
};

}  // namespace zeroword::test

// NVIDIA's run-time compiler.
#pragma once

#include <string>

#include "cuda/arithmetic/shared_object.hpp"

namespace zeroword::cuda {

class Nvrtc {
 public:
  // $ZEROWORD_NVRTC, or else the newest whose code a driver of that major version runs. Throws Error, with
  // the remedy.
  explicit Nvrtc(int newest_major);

  // Machine code for a GPU of that capability (90 for an H100); for one that is newer than this NVRTC, PTX.
  // Thread-safe. Throws Error.
  std::string compile(const std::string& source, int capability) const;
  // The same, through the kernel cache.
  std::string cached(const std::string& source, int capability) const;

 private:
  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) const;
  std::string output(void* program, const std::string& kind) const;

  SharedObject library_;
  std::string version_;  // "13.0"
};

}  // namespace zeroword::cuda

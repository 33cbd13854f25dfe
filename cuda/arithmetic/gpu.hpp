// The first GPU that CUDA shows, and the objects that live on it. Each may be used from any thread, and must
// not outlive its Gpu.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cuda/arithmetic/driver.hpp"

namespace zeroword::cuda {

using Handle = std::unique_ptr<void, std::function<void(void*)>>;

class Gpu {
 public:
  // Without the cost of a context.
  static std::optional<std::string> why_unavailable();

  // Throws Error, with that reason.
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  std::string name() const;
  // With what else its speed depends on: "NVIDIA H200 (sm_90, 132 multiprocessors, driver for CUDA 13.0)".
  std::string description() const;
  int multiprocessors() const;
  double peak_hertz() const;
  // Through the kernel cache.
  std::string compile(const std::string& source) const;
  // The driver, with this GPU's context made the calling thread's.
  const Driver& enter() const;
  // Frees the object with that function of the driver's, from whichever thread.
  Handle own(void* object, std::function<void(void*)> release) const;

 private:
  int attribute(int code) const;
  int capability() const;

  const Driver& driver_;
  int device_ = 0;
  Handle context_;
};

// The function `entry` of a source that source.hpp describes.
class Kernel {
 public:
  Kernel(const Gpu& gpu, const std::string& source);
  void* function() const { return function_; }

 private:
  Handle module_;
  void* function_ = nullptr;
};

// A stream with its own input and output, each both in pinned memory and on the device. What it is told to do
// happens in order, and at the latest in wait().
class Stream {
 public:
  explicit Stream(const Gpu& gpu);

  // Sets the sizes of the next transfers, and returns where the input goes. The stream must be idle. The
  // scratch memory follows the output, on the device alone.
  char* prepare(std::size_t input_bytes, std::size_t output_bytes, std::size_t scratch_bytes = 0);
  char* input() const { return static_cast<char*>(input_.pinned.get()); }
  void upload() const { upload(input_.size); }
  // Only the start of the input.
  void upload(std::size_t bytes) const;
  void launch(const Kernel& kernel, std::uint32_t count) const;
  void download() const;
  // The output, as last downloaded.
  std::string_view wait() const;

 private:
  struct Buffer {
    Handle pinned;
    Handle on_device;  // owns `address`
    DeviceAddress address = 0;
    std::size_t size = 0;
    std::size_t capacity = 0;
    std::size_t scratch = 0;  // on the device, beyond the capacity
  };
  void resize(Buffer& buffer, std::size_t bytes, std::size_t scratch) const;

  const Gpu& gpu_;
  Buffer input_;
  Buffer output_;
  Handle stream_;  // last, so that it has drained before the buffers go
};

}  // namespace zeroword::cuda

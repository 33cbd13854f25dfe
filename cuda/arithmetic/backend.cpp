// A run is cut into chunks, which take turns on a few streams. While one chunk is computed, the next is
// copied to the device and the one before comes back.
#include "cuda/arithmetic/backend.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

#include "cuda/arithmetic/check.hpp"
#include "cuda/arithmetic/gpu.hpp"
#include "cuda/arithmetic/source.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cuda {
namespace {

constexpr std::size_t kStreams = 4;
constexpr std::size_t kChunkBytes = 16 << 20;  // of operands, unless one row has more

using Streams = std::vector<Stream>;

// What has not been sent yet.
struct Unsent {
  std::string_view operands;
  std::span<const std::uint32_t> pairs;
};

class GpuBackend : public calc::Backend {
 public:
  GpuBackend(const field::Plan& plan, const calc::Calculation& calculation)
      : kernel_(gpu_, rows_source(plan, calculation)),
        number_bytes_((plan.layout.p().bits() + 7) / 8),
        unit_bytes_(number_bytes_ * calculation.operand_numbers()),
        result_bytes_(number_bytes_ * calculation.result_numbers()),
        chunk_rows_(
            std::min(std::size_t{kBlockThreads} * gpu_.multiprocessors(), kChunkBytes / unit_bytes_)) {}

  std::size_t preferred_rows() const override { return kStreams * chunk_rows_; }

  // Streams that an exception leaves in mid-work are drained and freed, never used again.
  calc::Results run(std::string_view operands, std::span<const std::uint32_t> pairs,
                    const std::stop_token& stop) override {
    Streams streams = take_streams();
    calc::Results results;
    results.values.reserve((pairs.empty() ? operands.size() / unit_bytes_ : pairs.size()) * result_bytes_);
    Unsent unsent{operands, pairs};
    for (std::size_t sent = 0, received = 0; !unsent.operands.empty() || received < sent;) {
      if (stop.stop_requested()) throw Interrupted();
      if (!unsent.operands.empty() && sent - received < kStreams) {
        send(streams[sent++ % kStreams], unsent);
      } else {
        receive(streams[received++ % kStreams], results);
      }
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(streams));
    return results;
  }

 private:
  Streams take_streams() {
    Streams streams;
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      while (streams.size() < kStreams) streams.emplace_back(gpu_);
    } else {
      streams.swap(idle_.back());
      idle_.pop_back();
    }
    return streams;
  }

  // For the next chunk of sums of products: the pairs before each row, and after the last.
  std::vector<std::uint32_t> pair_starts(std::span<const std::uint32_t> pairs) const {
    std::vector<std::uint32_t> starts{0};
    for (const std::uint32_t count : pairs.first(std::min(pairs.size(), chunk_rows_))) {
      if (starts.size() > 1 && (std::size_t{starts.back()} + count) * unit_bytes_ > kChunkBytes) break;
      starts.push_back(starts.back() + count);
    }
    return starts;
  }

  void send(Stream& stream, Unsent& unsent) const {
    std::size_t rows = std::min(chunk_rows_, unsent.operands.size() / unit_bytes_), units = rows;
    std::vector<std::uint32_t> starts;
    if (!unsent.pairs.empty()) {
      starts = pair_starts(unsent.pairs);
      rows = starts.size() - 1;
      units = starts.back();
      unsent.pairs = unsent.pairs.subspan(rows);
    }
    const std::size_t header = starts.size() * sizeof(std::uint32_t), bytes = units * unit_bytes_;
    char* input = stream.prepare(header + bytes, rows * (result_bytes_ + 1));
    if (header > 0) std::memcpy(input, starts.data(), header);
    std::memcpy(input + header, unsent.operands.data(), bytes);
    unsent.operands.remove_prefix(bytes);
    stream.upload();
    stream.launch(kernel_, static_cast<std::uint32_t>(rows));
    stream.download();
  }

  void receive(const Stream& stream, calc::Results& results) const {
    const std::string_view output = stream.wait();
    const std::size_t rows = output.size() / (result_bytes_ + 1),
                      first = results.values.size() / result_bytes_;
    results.values.append(output.substr(0, rows * result_bytes_));
    for (std::size_t row = 0; row < rows; ++row) {
      if (output[rows * result_bytes_ + row] == 0) results.absent.push_back(first + row);
    }
  }

  Gpu gpu_;
  Kernel kernel_;
  std::size_t number_bytes_;
  std::size_t unit_bytes_;  // of a row; for a sum of products, of a pair
  std::size_t result_bytes_;
  std::size_t chunk_rows_;  // a block for each multiprocessor
  std::mutex mutex_;
  std::vector<Streams> idle_;
};

std::unique_ptr<calc::Backend> make_backend(const calc::BackendRequest& request) {
  const field::Plan plan =
      device_plan({.p = request.p, .radix = request.radix, .algorithms = request.algorithms});
  auto backend = std::make_unique<GpuBackend>(plan, request.calculation);
  check_backend(*backend, plan.layout, request.calculation);
  return backend;
}

}  // namespace

calc::Accelerator arithmetic() { return {Gpu::why_unavailable, make_backend}; }

}  // namespace zeroword::cuda

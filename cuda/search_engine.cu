// Both engines on a GPU. A launch builds the outer products of its shards (the S1 products, times powers
// of the largest free primes) on the device and sorts them, so that the threads of a warp have nearly the
// same work, and then runs the inner loop over their pairs with the inner list.
#include "cuda/search_engine.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>

#include "cuda/device_state.hpp"
#include "cuda/search_threads.hpp"

namespace zeroword::cuda {
namespace {

constexpr std::size_t kMostSlots = 1 << 20;

// Everything of one engine that lives on the device.
class DeviceSearch {
 public:
  DeviceSearch(const Workload& workload, bool fast_doubles)
      : workload_(workload),
        fast_doubles_(fast_doubles),
        generators_(workload.index.generators, workload.index.generators + workload.index.count),
        completions_(workload.index.completions,
                     workload.index.completions + (workload.index.count + 1) * workload.index.cells),
        multipliers_(workload.multipliers),
        inner_(workload.inner),
        counters_(1) {}

  Proposal run(ShardRange range, std::size_t capacity) {
    const int outer_count = build_outer_products(range);
    if (outer_count == 0) return {};
    grow(flags_, capacity);
    counters_[0] = Counters{};
    search_pairs(outer_count, capacity);

    const Counters counters = counters_[0];
    Proposal proposal{std::vector<Origin>(std::min<std::size_t>(counters.flagged, capacity)),
                      counters.flagged, counters.covered};
    thrust::copy_n(flags_.begin(), proposal.flags.size(), proposal.flags.begin());
    return proposal;
  }

 private:
  // Returns how many are small enough to lead to a candidate.
  int build_outer_products(ShardRange range) {
    OuterSlots slots{workload_.index, raw(multipliers_), static_cast<std::uint32_t>(multipliers_.size()),
                     range.first,     workload_.fixed,   workload_.launch.limbs};
    slots.index.generators = raw(generators_);
    slots.index.completions = raw(completions_);
    const auto count = static_cast<int>(range.size() * multipliers_.size());
    grow(order_, count);
    grow(sizes_, count);
    grow(outer_, count);
    thrust::sequence(order_.begin(), order_.begin() + count);
    thrust::transform(order_.begin(), order_.begin() + count, sizes_.begin(), SizeOfSlot{slots});
    thrust::sort_by_key(with_scratch(), sizes_.begin(), sizes_.begin() + count, order_.begin());
    const auto useful =
        thrust::lower_bound(with_scratch(), sizes_.begin(), sizes_.begin() + count, workload_.launch.high) -
        sizes_.begin();
    thrust::transform(order_.begin(), order_.begin() + useful, sizes_.begin(), outer_.begin(),
                      ProductOfSlot{slots});
    return static_cast<int>(useful);
  }

  void search_pairs(int outer_count, std::size_t capacity) {
    const Launch& launch = workload_.launch;
    const auto inner_count = static_cast<int>(inner_.size());
    const bool outer_is_longer = outer_count > inner_count;
    const int columns = std::max(outer_count, inner_count), each_count = std::min(outer_count, inner_count);
    // A base is some thousands of instructions, and a run of the odometer a hundred times that.
    const int slice = std::max(launch.engine == EngineKind::kSieve ? 256 : 2, each_count / kMostGridRows + 1);
    const PairGrid grid{launch,
                        raw(outer_is_longer ? outer_ : inner_),
                        raw(outer_is_longer ? inner_ : outer_),
                        each_count,
                        slice,
                        raw(flags_),
                        capacity,
                        raw(counters_)};
    with_shape(launch, [&](auto shape) {
      using LoopShape = decltype(shape);
      const int rows = (each_count + slice - 1) / slice;
      if constexpr (LoopShape::kEngine == EngineKind::kSieve) {
        if (!fast_doubles_) return run_grid(columns, rows, SearchPairs<IntegerLanes, LoopShape>{grid});
      }
      run_grid(columns, rows, SearchPairs<ScalarLanes, LoopShape>{grid});
    });
  }

  const Workload& workload_;
  bool fast_doubles_;
  DeviceVector<Generator> generators_;
  DeviceVector<std::uint64_t> completions_;
  DeviceVector<Factor> multipliers_;
  DeviceVector<Product> inner_, outer_;
  DeviceVector<std::uint32_t> order_;
  DeviceVector<Size> sizes_;
  DeviceVector<Origin> flags_;
  DeviceVector<Counters> counters_;
};

class GpuEngine : public Engine {
 public:
  GpuEngine(int ordinal, bool fast_doubles, const Workload& workload)
      : batch_(kMostSlots / workload.multipliers.size()), search_(ordinal, workload, fast_doubles) {}

  std::uint64_t batch() const override { return batch_; }

  Proposal propose(ShardRange range, std::size_t capacity, const std::stop_token& stop) const override {
    return search_.use(stop, [&](DeviceSearch& search) { return search.run(range, capacity); });
  }

 private:
  std::uint64_t batch_;
  DeviceState<DeviceSearch> search_;
};

}  // namespace

std::unique_ptr<Engine> GpuDevice::make_engine(const Workload& workload) const {
  return std::make_unique<GpuEngine>(ordinal_, fast_doubles_, workload);
}

}  // namespace zeroword::cuda

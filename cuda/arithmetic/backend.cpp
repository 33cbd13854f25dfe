// A run is cut into chunks, which take turns on a few streams. While one chunk is computed, the next is
// copied to the device and the one before comes back. A chunk of long calculations takes several launches.
#include "cuda/arithmetic/backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "cuda/arithmetic/gpu.hpp"
#include "host/base/errors.hpp"
#include "host/codegen/formula/evaluate.hpp"
#include "host/codegen/library/api.hpp"
#include "host/codegen/package/formulas.hpp"

namespace zeroword::cuda {
namespace {

constexpr std::size_t kStreams = 4;
constexpr std::size_t kChunkBytes = 16 << 20;  // of operands, unless one row has more
constexpr std::size_t kChunkStateBytes = 256 << 20;
constexpr char kUnfinished = 2;  // as a row's status

using Streams = std::vector<Stream>;

// What has not been sent yet.
struct Unsent {
  std::string_view operands;
  std::span<const std::uint32_t> pairs;
};

class GpuBackend : public calc::Backend {
 public:
  GpuBackend(const field::Plan& plan, const calc::Calculation& calculation, std::uint64_t most_products)
      : kernel_(gpu_, rows_source(plan, calculation, most_products)),
        state_bytes_(slicing_of(plan, calculation, most_products).value_or(Slicing{}).state_bytes),
        number_bytes_((plan.layout.p().bits() + 7) / 8),
        unit_bytes_(number_bytes_ * calculation.operand_numbers()),
        result_bytes_(number_bytes_ * calculation.result_numbers()),
        chunk_rows_(std::min({std::size_t{kBlockThreads} * gpu_.multiprocessors(), kChunkBytes / unit_bytes_,
                              kChunkStateBytes / (state_bytes_ + 1)})) {}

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
      } else if (is_finished(streams[received % kStreams])) {
        receive(streams[received++ % kStreams], results);
      } else {
        for (std::size_t chunk = received; chunk < sent; ++chunk) resume(streams[chunk % kStreams]);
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
    std::vector<std::uint32_t> words;
    if (state_bytes_ > 0) words.push_back(0);  // the number of the launch
    if (!unsent.pairs.empty()) {
      const std::vector<std::uint32_t> starts = pair_starts(unsent.pairs);
      words.insert(words.end(), starts.begin(), starts.end());
      rows = starts.size() - 1;
      units = starts.back();
      unsent.pairs = unsent.pairs.subspan(rows);
    }
    const std::size_t header = words.size() * sizeof(std::uint32_t), bytes = units * unit_bytes_;
    const std::size_t scratch = state_bytes_ > 0 ? 16 + rows * state_bytes_ : 0;  // with room to align it
    char* input = stream.prepare(header + bytes, rows * (result_bytes_ + 1), scratch);
    if (header > 0) std::memcpy(input, words.data(), header);
    std::memcpy(input + header, unsent.operands.data(), bytes);
    unsent.operands.remove_prefix(bytes);
    stream.upload();
    stream.launch(kernel_, static_cast<std::uint32_t>(rows));
    stream.download();
  }

  // A byte for each row, once the stream is idle.
  std::string_view statuses(const Stream& stream) const {
    const std::string_view output = stream.wait();
    return output.substr(output.size() / (result_bytes_ + 1) * result_bytes_);
  }

  bool is_finished(const Stream& stream) const {
    return state_bytes_ == 0 || statuses(stream).find(kUnfinished) == std::string_view::npos;
  }

  void resume(const Stream& stream) const {
    if (is_finished(stream)) return;
    const auto rows = static_cast<std::uint32_t>(statuses(stream).size());
    std::uint32_t launch = 0;
    std::memcpy(&launch, stream.input(), sizeof launch);
    ++launch;
    std::memcpy(stream.input(), &launch, sizeof launch);
    stream.upload(sizeof launch);
    stream.launch(kernel_, rows);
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
  std::size_t state_bytes_;  // of a row between launches; 0 where one launch does it all
  std::size_t number_bytes_;
  std::size_t unit_bytes_;  // of a row; for a sum of products, of a pair
  std::size_t result_bytes_;
  std::size_t chunk_rows_;  // a block for each multiprocessor
  std::mutex mutex_;
  std::vector<Streams> idle_;
};

std::unique_ptr<calc::Backend> make_backend(const calc::BackendRequest& request,
                                            std::uint64_t most_products) {
  std::vector<std::string> algorithms = request.algorithms;
  const std::vector<std::string> words = package::take_formula_words(algorithms);
  const field::Plan plan = field::device_plan(
      {.p = request.p, .radix = request.radix, .algorithms = algorithms, .nonresidue = request.nonresidue});
  const formula::Formula* function = request.calculation.formula.get();
  package::pin_routines(plan, {function, function == nullptr ? 0U : 1U}, words);
  auto backend = std::make_unique<GpuBackend>(plan, request.calculation, most_products);
  check_backend(*backend, plan.layout, request.calculation);
  return backend;
}

using calc::Kind;
using field::Element;

// As the library's function of the same name has it. The answer is whether there is a result.
field::Outputs expected_row(const field::Reference& flint, const codegen::Layout& layout,
                            const calc::Calculation& calculation, std::span<const Element> row) {
  if (calculation.formula) {
    Element numbers;
    for (const Element& element : row) numbers.push_back(element[0]);
    return {evaluate(*calculation.formula, layout, numbers), 1};
  }
  if (calculation.kind == Kind::kSop) {
    Element sum = flint.zero();
    for (std::size_t i = 0; i < row.size(); i += 2) sum = flint.add(sum, flint.mul(row[i], row[i + 1]));
    return {sum, 1};
  }
  field::Inputs in{row.front(), row.back()};
  for (int k = 0; k < flint.degree(); ++k) in.exponent += in.b[k] << (k * 8 * ((layout.p().bits() + 7) / 8));
  const field::ApiFunction& function =
      *std::ranges::find(field::api(), calculation.name,
                         [&](const field::ApiFunction& each) { return each.operation(flint.degree()); });
  const field::Outputs outputs = function.expected(flint, in, layout);
  if (calculation.kind == Kind::kIsSquare) return {{outputs.answer}, 1};
  return {outputs.numbers, function.returns_mask ? outputs.answer : 1};
}

}  // namespace

calc::Accelerator arithmetic(std::uint64_t most_products) {
  return {Gpu::why_unavailable,
          [=](const calc::BackendRequest& request) { return make_backend(request, most_products); }};
}

void check_backend(calc::Backend& backend, const codegen::Layout& layout,
                   const calc::Calculation& calculation, int rows) {
  const field::Reference flint(layout, calculation.degree);
  const std::size_t width = (layout.p().bits() + 7) / 8, result_width = calculation.result_numbers() * width;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must be repeatable
  // The edges come first, so each meets itself in the first half of the rows, and another number in the
  // second.
  const std::vector<Element> samples = flint.samples(layout, (rows + 1) / 2, random);
  std::vector<std::vector<Element>> elements(rows);
  calc::Batch batch;
  for (std::size_t row = 0; row < elements.size(); ++row) {
    const std::size_t pairs = calculation.kind == Kind::kSop ? 1 + row % 3 : 1;
    if (calculation.kind == Kind::kSop) batch.pairs.push_back(pairs);
    for (std::size_t i = 0; i < pairs * calculation.operand_numbers() / calculation.degree; ++i) {
      elements[row].push_back(samples[(i == 0 || row < samples.size() ? row : random()) % samples.size()]);
      for (const Integer& number : elements[row].back()) field::append_bytes(batch.operands, number, width);
    }
  }
  const calc::Results results = backend.run(batch.operands, batch.pairs, {});
  for (std::size_t row = 0; row < elements.size(); ++row) {
    const auto [numbers, exists] = expected_row(flint, layout, calculation, elements[row]);
    std::string bytes;
    for (const Integer& number : numbers) field::append_bytes(bytes, number, width);
    if (std::ranges::binary_search(results.absent, row) == (exists == 0) &&
        results.values.substr(row * result_width, result_width) == bytes)
      continue;
    throw Error(fmt::format("the GPU failed its self-test: {} differs from FLINT for the operand {}",
                            calculation.name, elements[row][0][0].hex()));
  }
}

}  // namespace zeroword::cuda

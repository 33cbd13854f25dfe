#include "host/calc/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "host/base/machine_lock.hpp"
#include "host/number/flint_scope.hpp"

namespace zeroword::calc {
namespace {

// One's transfers overlap the other's kernel.
constexpr int kFeeders = 2;
// So that a lane is seldom empty in sums of many products.
constexpr std::size_t kMostLanes = 8;

// Even an empty batch takes memory.
std::size_t weight_of(const Batch& batch) {
  return 1024 + batch.operands.capacity() + batch.pairs.capacity() * sizeof(std::uint32_t);
}

}  // namespace

Pipeline::Pipeline(const Integer& p, const Calculation& calculation, Backends backends, Workers& workers,
                   const std::stop_token& stop)
    : checker_(p, calculation),
      result_bytes_(calculation.result_numbers() * checker_.number_bytes()),
      backends_(std::move(backends)),
      workers_(workers),
      contest_(backends_.patience_seconds),
      on_stop_(stop, [this] { abort(std::make_exception_ptr(Interrupted())); }) {}

Pipeline::~Pipeline() {
  abort(std::make_exception_ptr(Interrupted()));
  std::unique_lock lock(mutex_);
  is_idle_.wait(lock, [&] { return tasks_ == 0; });
}

void Pipeline::push(Batch batch) {
  const std::optional<BadOperand> bad = checker_.check(batch);
  if (!bad || !batch.operands.empty()) {
    std::unique_lock lock(mutex_);
    const std::size_t weight = weight_of(batch);
    has_room_.wait(lock, [&] { return failure_ || jobs_.size() < 2 || held_bytes_ + weight <= room(); });
    if (failure_) std::rethrow_exception(failure_);
    const std::size_t rows =
        batch.pairs.empty() ? batch.operands.size() / checker_.unit_bytes() : batch.pairs.size();
    Job& job = jobs_.emplace_back(Job{std::move(batch), rows});
    held_bytes_ += weight_of(job.batch);
    if (rows == 0) return has_answer_.notify_one();
    waiting_.push_back({&job, 0, rows, job.batch.operands, job.batch.pairs});
    dispatch();
  }
  if (bad) throw BadOperand(*bad);
}

void Pipeline::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  has_answer_.notify_one();
}

std::optional<Answer> Pipeline::pop() {
  std::unique_lock lock(mutex_);
  const auto is_done = [&] { return jobs_.empty() ? is_closed_ : jobs_.front().rows_left == 0; };
  has_answer_.wait(lock, [&] { return failure_ || is_done(); });
  if (!is_done()) std::rethrow_exception(failure_);
  if (jobs_.empty()) return std::nullopt;
  held_bytes_ -= weight_of(jobs_.front().batch);
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  has_room_.notify_one();

  Answer answer{.accelerated_rows = job.accelerated_rows};
  if (job.parts.size() == 1) {
    answer.results = std::move(job.parts.begin()->second);
    return answer;
  }
  // The operands' memory is large enough, and warm.
  answer.results.values = std::move(job.batch.operands);
  answer.results.values.clear();
  for (const auto& [first_row, part] : job.parts) {
    answer.results.values += part.values;
    for (const std::uint32_t row : part.absent) answer.results.absent.push_back(first_row + row);
    if (!part.refusal) continue;
    answer.results.refusal = part.refusal;
    answer.results.refusal->row += first_row;
    break;
  }
  return answer;
}

void Pipeline::abort(std::exception_ptr cause) {
  const std::lock_guard lock(mutex_);
  fail(std::move(cause));
}

void Pipeline::fail(std::exception_ptr cause) {
  if (!failure_) failure_ = std::move(cause);
  halt_.request_stop();
  for (std::condition_variable* sleepers : {&has_room_, &has_answer_, &has_pieces_}) sleepers->notify_all();
}

Side Pipeline::side() const {
  const bool is_chosen = accelerator_rows_ > 0 && contest_.wants_accelerator();
  return backends_.processor == nullptr || is_chosen ? Side::kAccelerator : Side::kProcessor;
}

std::size_t Pipeline::room() const {
  constexpr std::size_t kLeast = 2 << 20, kForThread = 512 << 10, kMost = 128 << 20;
  const std::size_t wanted = side() == Side::kProcessor
                                 ? backends_.threads * kForThread
                                 : (kFeeders + 1) * accelerator_rows_ * checker_.unit_bytes();
  return std::min(kLeast + wanted, kMost);
}

// From the oldest batch. A unit is a row, or in a sum of products a pair.
Pipeline::Piece Pipeline::take(std::size_t units, std::size_t least_rows) {
  Piece& rest = waiting_.front();
  std::size_t rows = std::min(units, rest.rows), taken = rows;
  if (!rest.pairs.empty()) {
    for (rows = 0, taken = 0; rows < rest.rows && (taken < units || rows < least_rows); ++rows)
      taken += rest.pairs[rows];
  }
  const Piece piece{rest.job, rest.first_row, rows, rest.operands.substr(0, taken * checker_.unit_bytes()),
                    rest.pairs.first(std::min(rows, rest.pairs.size()))};
  rest = {rest.job, rest.first_row + rows, rest.rows - rows, rest.operands.substr(piece.operands.size()),
          rest.pairs.subspan(piece.pairs.size())};
  if (rest.rows == 0) waiting_.pop_front();
  return piece;
}

// A task takes one piece and then queues again, so that streams take turns.
void Pipeline::dispatch() {
  if (failure_ || waiting_.empty()) return;
  try {
    if (backends_.accelerator && (backends_.processor == nullptr || contest_.wants_accelerator())) {
      while (feeders_.size() < kFeeders) feeders_.emplace_back([this] { feed(); });
    }
    if (side() == Side::kAccelerator) {
      has_pieces_.notify_one();
    } else if (tasks_ < backends_.threads) {
      workers_.post([this] { work(); });
      ++tasks_;
    }
  } catch (...) {
    fail(std::current_exception());
  }
}

void Pipeline::begin_run(Side side) {
  Meter& meter = meters_.at(static_cast<int>(side));
  if (meter.runs++ == 0) meter.since = clock_.seconds();
}

void Pipeline::end_run(Side side, std::size_t bytes) {
  Meter& meter = meters_.at(static_cast<int>(side));
  const double now = clock_.seconds();
  contest_.record(side, bytes, now - std::exchange(meter.since, now));
  --meter.runs;
}

void Pipeline::deliver(const Piece& piece, Results results) {
  piece.job->parts.emplace(piece.first_row, std::move(results));
  piece.job->rows_left -= piece.rows;
  if (jobs_.front().rows_left == 0) has_answer_.notify_one();
}

void Pipeline::work() {
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    const MachineLock machine(MachineLock::Purpose::kWork, halt_.get_token());
    lock.lock();
    if (!failure_ && !waiting_.empty() && side() == Side::kProcessor) {
      const Piece piece = take(backends_.processor->preferred_rows(), kMostLanes);
      dispatch();
      begin_run(Side::kProcessor);
      lock.unlock();
      Results results = backends_.processor->run(piece.operands, piece.pairs, halt_.get_token());
      lock.lock();
      end_run(Side::kProcessor, piece.operands.size());
      deliver(piece, std::move(results));
    }
  } catch (...) {
    if (!lock.owns_lock()) lock.lock();
    fail(std::current_exception());
  }
  --tasks_;
  dispatch();
  if (tasks_ == 0) is_idle_.notify_one();
}

void Pipeline::feed() {
  const FlintScope flint;
  std::vector<Piece> pieces;
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    const std::shared_ptr<Backend> backend = backends_.accelerator(halt_.get_token());
    const std::size_t preferred = std::max<std::size_t>(backend->preferred_rows(), 1);
    lock.lock();
    if (!has_accelerator_failed_) accelerator_rows_ = preferred;
    has_room_.notify_one();
    while (true) {
      has_pieces_.wait(lock, [&] {
        return failure_ || has_accelerator_failed_ || (!waiting_.empty() && side() == Side::kAccelerator);
      });
      if (failure_ || has_accelerator_failed_) return;
      std::size_t bytes = 0;
      for (const std::size_t unit = checker_.unit_bytes(); !waiting_.empty() && bytes / unit < preferred;)
        bytes += pieces.emplace_back(take(preferred - bytes / unit, 1)).operands.size();
      dispatch();
      lock.unlock();
      const MachineLock machine(MachineLock::Purpose::kWork, halt_.get_token());
      lock.lock();
      begin_run(Side::kAccelerator);
      lock.unlock();
      std::vector<Results> results = run_joined(*backend, pieces);
      lock.lock();
      end_run(Side::kAccelerator, bytes);
      for (std::size_t i = 0; i < results.size(); ++i) {
        pieces[i].job->accelerated_rows += pieces[i].rows;
        deliver(pieces[i], std::move(results[i]));
      }
      pieces.clear();
      dispatch();
    }
  } catch (...) {
    if (!lock.owns_lock()) lock.lock();
    if (failure_) return;
    if (backends_.on_accelerator_failure) backends_.on_accelerator_failure();
    if (backends_.processor == nullptr) return fail(std::current_exception());
    has_accelerator_failed_ = true;
    accelerator_rows_ = 0;
    waiting_.insert(waiting_.begin(), pieces.begin(), pieces.end());
    has_pieces_.notify_all();
    dispatch();
  }
}

std::vector<Results> Pipeline::run_joined(Backend& backend, std::span<const Piece> pieces) const {
  Batch joined;
  std::size_t rows = 0, bytes = 0;
  for (const Piece& piece : pieces) {
    rows += piece.rows;
    bytes += piece.operands.size();
  }
  const bool is_alone = pieces.size() == 1;
  joined.operands.reserve(is_alone ? 0 : bytes);
  for (const Piece& piece : pieces) {
    if (!is_alone) joined.operands += piece.operands;
    joined.pairs.insert(joined.pairs.end(), piece.pairs.begin(), piece.pairs.end());
  }
  Results all = backend.run(is_alone ? pieces[0].operands : joined.operands, joined.pairs, halt_.get_token());
  if (all.values.size() != rows * result_bytes_) throw Error("the accelerator lost some results");

  std::vector<Results> parts(pieces.size());
  if (is_alone) {
    parts[0] = std::move(all);
    return parts;
  }
  auto absent = all.absent.begin();
  for (std::size_t i = 0, first = 0; i < pieces.size(); first += pieces[i++].rows) {
    parts[i].values = all.values.substr(first * result_bytes_, pieces[i].rows * result_bytes_);
    for (; absent != all.absent.end() && *absent < first + pieces[i].rows; ++absent)
      parts[i].absent.push_back(*absent - first);
  }
  return parts;
}

}  // namespace zeroword::calc

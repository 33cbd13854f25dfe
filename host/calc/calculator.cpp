// Limbs hold the plain numbers, not Montgomery's form. Sums are the same in both, a product is a·b/R and
// takes one correction, and inversion needs none. Only powers and roots convert, which beside them costs
// nothing.
#include "host/calc/calculator.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <vector>

#include "host/base/errors.hpp"
#include "host/calc/ladder.hpp"

namespace zeroword::calc {
namespace {

// Montgomery's trick: any number of inverses for one inversion, and three products each.
// A kernel's product is a·b/R. The factors 1/R that the running product collects on the way up come back as
// factors R in its inverse, and the way down spends exactly those: so nothing is converted.

// The same trick again, across the lanes of one fp_t.
void invert_lanes(const field::Field& field, std::uint64_t* element) {
  const Integer& p = field.plan().layout.p();
  const int lanes = field.lanes(), words = (p.bits() + 63) / 64;
  std::vector<std::uint64_t> packed(static_cast<std::size_t>(lanes) * words);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(packed.data());
  const auto lane = [&](int j) {
    return std::span(packed).subspan(static_cast<std::size_t>(j) * words, words);
  };
  field.fp().pack(bytes, element, lane(0).size_bytes());

  std::vector<Integer> values(lanes), products(lanes + 1, 1);
  for (int j = 0; j < lanes; ++j) {
    values[j] = Integer::from_limbs(lane(j), 64);
    products[j + 1] = products[j] * values[j] % p;
  }
  Integer inverse = products[lanes].inverse_mod(p);
  for (int j = lanes - 1; j >= 0; --j) {
    std::memcpy(lane(j).data(), (inverse * products[j] % p).limbs(64, words).data(), lane(j).size_bytes());
    inverse = inverse * values[j] % p;
  }
  field.fp().unpack(element, bytes, lane(0).size_bytes());
}

// Replaces the limbs of the first `count` fp_t of `values`, taken as plain numbers, with their inverses
// modulo p. There is at least one, and no lane is 0. Not constant-time.
void invert_all(const field::Field& field, const field::Elements& values, int count) {
  const auto mul = field.fp().mul;
  const field::Elements products = field.elements(count);
  std::memcpy(products[0], values[0], field.element_size());
  for (int i = 1; i < count; ++i) mul(products[i], products[i - 1], values[i]);

  std::uint64_t* const inverse = products[count - 1];  // of the product of the values that are left
  invert_lanes(field, inverse);
  for (int i = count - 1; i > 0; --i) {
    mul(products[i - 1], products[i - 1], inverse);
    mul(inverse, inverse, values[i]);
    std::memcpy(values[i], products[i - 1], field.element_size());
  }
  std::memcpy(values[0], inverse, field.element_size());
}

// Where the operands and results lie, counted in fp_t. Each has room for two elements of Fp2.
constexpr int kLeft = 0, kRight = 4, kResult = 8, kPartialSum = 12, kSlots = 16;
constexpr int kPlainOne = 0, kSquareOfR = 1;
// The values and running products of a chain of inversions stay within the second-level cache.
constexpr std::size_t kChainBytes = 96 << 10;

// One call of Calculator::run. A group is as many rows as there are lanes.
class Pass {
 public:
  Pass(const field::Field& field, const Calculation& calculation, const field::Elements& constants,
       std::string_view operands, std::span<const std::uint32_t> pairs, const std::stop_token& stop)
      : field_(field),
        fp_(field.fp()),
        functions_(calculation.degree == 1 ? field.fp() : field.fp2()),
        calculation_(calculation),
        constants_(constants),
        operands_(operands),
        pairs_(pairs),
        stop_(stop),
        lanes_(field.lanes()),
        bytes_(field.bytes()),
        unit_(calculation.operand_numbers() * bytes_),
        result_bytes_(calculation.result_numbers() * bytes_),
        rows_(pairs.empty() ? operands.size() / unit_ : pairs.size()),
        groups_((rows_ + lanes_ - 1) / lanes_),
        slots_(field.elements(kSlots)),
        staged_(lanes_ * unit_, '\0'),
        lane_views_(lanes_) {
    results_.values.resize(groups_ * lanes_ * result_bytes_);
    if (calculation.kind == Kind::kPow) ladder_.emplace(field, functions_);
  }

  Results run() {
    const std::size_t step =
        calculation_.kind == Kind::kInv ? std::max<std::size_t>(kChainBytes / field_.element_size(), 1) : 1;
    for (std::size_t group = 0; group < groups_; group += step) {
      if (stop_.stop_requested()) throw Interrupted();
      compute(group, std::min(step, groups_ - group));
    }
    results_.values.resize(rows_ * result_bytes_);
    return std::move(results_);
  }

 private:
  void compute(std::size_t group, std::size_t groups) {
    std::uint64_t *const a = slots_[kLeft], *const b = slots_[kRight];
    if (calculation_.kind == Kind::kInv) return invert(group, static_cast<int>(groups));
    if (calculation_.kind == Kind::kSop) return sum_of_products(group);
    const char* const rows = rows_of(group);
    load(kLeft, rows, 0);
    if (calculation_.elements == 2 && calculation_.kind != Kind::kPow) load(kRight, rows, 1);
    // clang-format off
    switch (calculation_.kind) {
      case Kind::kAdd: functions_.add(a, a, b); break;
      case Kind::kSub: functions_.sub(a, a, b); break;
      case Kind::kNeg: functions_.neg(a, a); break;
      case Kind::kHalf: functions_.half(a, a); break;
      case Kind::kMul: functions_.mul(a, a, b); convert(kLeft, kSquareOfR); break;
      case Kind::kSqr: functions_.sqr(a, a); convert(kLeft, kSquareOfR); break;
      case Kind::kPow: power(rows); break;
      case Kind::kSqrt: root(group); break;
      default: return test_squares(group);
    }
    // clang-format on
    store(group, kLeft);
  }

  // The last group is filled up with zeros.
  const char* rows_of(std::size_t group) {
    const std::string_view rows = operands_.substr(group * staged_.size(), staged_.size());
    if (rows.size() == staged_.size()) return rows.data();
    std::fill(std::copy(rows.begin(), rows.end(), staged_.begin()), staged_.end(), '\0');
    return staged_.data();
  }

  void unpack(std::uint64_t* limbs, const char* rows, std::size_t number) const {
    fp_.unpack(limbs, reinterpret_cast<const std::uint8_t*>(rows) + number * bytes_, unit_);
  }

  void load(int slot, const char* rows, int element) {
    for (int part = 0; part < calculation_.degree; ++part)
      unpack(slots_[slot + part], rows, element * calculation_.degree + part);
  }

  std::uint8_t* result_of(std::size_t row) {
    return reinterpret_cast<std::uint8_t*>(&results_.values[row * result_bytes_]);
  }

  void store(std::size_t group, int slot) {
    for (int part = 0; part < calculation_.degree; ++part)
      fp_.pack(result_of(group * lanes_) + part * bytes_, slots_[slot + part], result_bytes_);
  }

  void scale(int slot, const std::uint64_t* factor) {
    for (int part = slot; part < slot + calculation_.degree; ++part)
      fp_.mul(slots_[part], slots_[part], factor);
  }

  // The constants are powers of R, which is 1 in plain form.
  void convert(int slot, int constant) {
    if (!field_.plan().layout.is_plain()) scale(slot, constants_[constant]);
  }

  void power(const char* rows) {
    for (std::size_t lane = 0; lane < lanes_; ++lane)
      lane_views_[lane] = {rows + lane * unit_ + result_bytes_, result_bytes_};
    convert(kLeft, kSquareOfR);
    ladder_->raise(slots_[kLeft], lane_views_);
    convert(kLeft, kPlainOne);
  }

  // The lanes that fill up a group hold 0, which has a root.
  void root(std::size_t group) {
    convert(kLeft, kSquareOfR);
    const field::Mask exists = functions_.sqrt(slots_[kLeft], slots_[kLeft]);
    convert(kLeft, kPlainOne);
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      if ((exists >> lane & 1) == 0) results_.absent.push_back(group * lanes_ + lane);
    }
  }

  void test_squares(std::size_t group) {
    convert(kLeft, kSquareOfR);
    const field::Mask is_square = functions_.is_square(slots_[kLeft]);
    for (std::size_t lane = 0; lane < lanes_; ++lane)
      *result_of(group * lanes_ + lane) = is_square >> lane & 1;
  }

  // A pair at a time is staged, and two share one reduction. Shorter rows are padded with zeros.
  void sum_of_products(std::size_t group) {
    std::size_t longest = 0;
    for (std::size_t lane = 0, row = group * lanes_; lane < lanes_; ++lane, ++row) {
      const std::size_t pairs = row < rows_ ? pairs_[row] : 0;
      lane_views_[lane] = operands_.substr(0, pairs * unit_);
      operands_.remove_prefix(pairs * unit_);
      longest = std::max(longest, pairs);
    }
    for (std::size_t first = 0; first < longest; first += 2) {
      if (stop_.stop_requested()) throw Interrupted();
      const bool has_two = first + 1 < longest;
      load_pair(0, first);
      if (has_two) load_pair(calculation_.degree, first + 1);
      (has_two ? functions_.sop : functions_.mul)(slots_[first == 0 ? kResult : kPartialSum], slots_[kLeft],
                                                  slots_[kRight]);
      if (first > 0) functions_.add(slots_[kResult], slots_[kResult], slots_[kPartialSum]);
    }
    convert(kResult, kSquareOfR);
    store(group, kResult);
  }

  void load_pair(int offset, std::size_t pair) {
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      if (pair * unit_ < lane_views_[lane].size()) {
        std::memcpy(&staged_[lane * unit_], &lane_views_[lane][pair * unit_], unit_);
      } else {
        std::memset(&staged_[lane * unit_], 0, unit_);
      }
    }
    load(kLeft + offset, staged_.data(), 0);
    load(kRight + offset, staged_.data(), 1);
  }

  // In Fp2, the conjugate over the norm. The norm comes out divided by R, so its inverse has the factor R
  // that the last product removes.
  void invert(std::size_t first, int groups) {
    const field::Elements chain = field_.elements(groups);
    std::vector<std::size_t> zeros;
    for (int i = 0; i < groups; ++i) {
      const char* const rows = rows_of(first + i);
      if (calculation_.degree == 1) {
        unpack(chain[i], rows, 0);
      } else {
        norm(chain[i], rows);
      }
      // A 0 would wipe out the chain, so 1 stands in for it.
      for (std::size_t lane = 0; lane < lanes_; ++lane) {
        if (std::string_view(rows + lane * unit_, unit_).find_first_not_of('\0') != std::string::npos)
          continue;
        for (std::size_t word = lane; word < field_.element_size() / 8; word += lanes_)
          chain[i][word] = word == lane ? 1 : 0;
        zeros.push_back((first + i) * lanes_ + lane);
      }
    }
    invert_all(field_, chain, groups);
    for (int i = 0; i < groups; ++i) {
      if (calculation_.degree == 1) {
        fp_.pack(result_of((first + i) * lanes_), chain[i], result_bytes_);
        continue;
      }
      load(kLeft, rows_of(first + i), 0);
      fp_.neg(slots_[kLeft + 1], slots_[kLeft + 1]);
      scale(kLeft, chain[i]);
      store(first + i, kLeft);
    }
    for (const std::size_t row : zeros) std::memset(result_of(row), 0, result_bytes_);
  }

  void norm(std::uint64_t* result, const char* rows) {
    std::uint64_t *const re = slots_[kLeft], *const im = slots_[kLeft + 1];
    const int nonresidue = field_.plan().layout.nonresidue();
    load(kLeft, rows, 0);
    fp_.sqr(re, re);
    fp_.sqr(im, im);
    if (nonresidue != -1) fp_.mul_small(im, im, std::abs(nonresidue));
    (nonresidue < 0 ? fp_.add : fp_.sub)(result, re, im);
  }

  const field::Field& field_;
  const field::Functions& fp_;
  const field::Functions& functions_;
  const Calculation& calculation_;
  const field::Elements& constants_;
  std::string_view operands_;  // a sum of products drops the rows that it has taken
  std::span<const std::uint32_t> pairs_;
  const std::stop_token& stop_;
  std::size_t lanes_, bytes_, unit_, result_bytes_, rows_, groups_;
  field::Elements slots_;
  std::string staged_;
  std::vector<std::string_view> lane_views_;
  std::optional<Ladder> ladder_;
  Results results_;
};

}  // namespace

Calculator::Calculator(const field::Field& field, const Calculation& calculation)
    : field_(field), calculation_(calculation), constants_(field.elements(2)) {
  const codegen::Layout& layout = field.plan().layout;
  std::fill_n(constants_[kPlainOne], field.lanes(), 1);
  // R in Montgomery's form.
  field.broadcast(constants_[kSquareOfR], {power_of_two(layout.r_bits()) % layout.p()});
}

std::size_t Calculator::preferred_rows() const {
  constexpr std::size_t kWordProducts = 1 << 22, kMostBytes = 192 << 10;
  const std::size_t words = field_.bytes() / 8 + 2, lanes = field_.lanes();
  const Kind kind = calculation_.kind;
  const bool is_power = kind == Kind::kPow || kind == Kind::kSqrt || kind == Kind::kIsSquare;
  const std::size_t products =
      (is_power ? 8 * field_.bytes() : 3) * calculation_.degree * calculation_.degree;
  const std::size_t rows = std::min(kWordProducts / (products * words * words),
                                    kMostBytes / (calculation_.operand_numbers() * field_.bytes()));
  return (rows / lanes + 1) * lanes;
}

Results Calculator::run(std::string_view operands, std::span<const std::uint32_t> pairs,
                        const std::stop_token& stop) {
  return Pass(field_, calculation_, constants_, operands, pairs, stop).run();
}

}  // namespace zeroword::calc

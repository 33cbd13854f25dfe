// The two adders that leave the chain of carries to one addition of 64-bit words, in which a bit or a byte
// stands for each limb. Two-packed elements take an addition each, with the other's places set to propagate.
#include <algorithm>

#include "host/kernels/across/additions/adders.hpp"
#include "host/kernels/layout.hpp"

namespace zeroword::kernels::across {
namespace {

// `digit` in each of the first `lanes` places of `bits` bits that belongs to the element.
std::uint64_t in_places_of(const Builder& builder, int element, int lanes, int bits, std::uint64_t digit) {
  std::uint64_t word = 0;
  for (int lane = element; lane < lanes; lane += builder.elements()) word |= digit << (lane * bits);
  return word;
}

// Bit j of `flags`, which has no others, in every lane of element j.
Mask flags_in_every_lane(Builder& builder, Scalar flags) {
  if (builder.unit() == Unit::kSve) {
    if (builder.elements() == 1) return builder.less(Vector{}, builder.broadcast(flags));
    Lanes bits{};
    for (int lane = 0; lane < kLanes; ++lane) bits.at(lane) = 1U << (lane % builder.elements());
    return builder.test(builder.broadcast(flags), builder.constant(bits));
  }
  if (builder.elements() == 1) return builder.to_mask(builder.subtract(Scalar{}, flags, Overflow::kWraps));
  const Scalar copies = builder.constant_scalar(in_places_of(builder, 0, kLanes, 1, 1));
  return builder.to_mask(builder.multiply_low(flags, copies, Overflow::kWraps));
}

// Their Table II: a byte t for each limb, which with the constant p generates or propagates as the limb does.
struct StandIns {
  Vector t;
  std::uint64_t p = 0;
};

StandIns stand_ins_for(Builder& builder, Vector sums, Mask generates) {
  const int radix = builder.function().radix;
  if (builder.unit() == Unit::kSve && radix < 64) {
    const Vector saturated = builder.add_saturating(sums, builder.constant(~0ULL - (1ULL << radix)));
    return {builder.subtract_saturating(saturated, builder.constant(~0ULL - 2)), 254};
  }
  // A sum that wrapped around may have no bit set.
  const Vector ones = builder.count_ones(sums), step = builder.constant(radix == 64 ? 65 : radix);
  return {builder.add(ones, step, Overflow::kNever, {generates, ones}), 255ULL - radix};
}

// Bit i of the result is the carry into lane i, and the bits from `lanes` on are the elements' carries out.
// Bit j of `carries_in` is for element j.
Scalar carries_of_bits(Builder& builder, Scalar generates, Scalar propagates, Scalar carries_in, int lanes) {
  const int elements = builder.elements();
  const Scalar started =
      builder.bit_or(builder.shift_left(generates, elements, Overflow::kWraps), carries_in);
  if (elements == 1) return builder.bit_xor(builder.add(started, propagates, Overflow::kWraps), propagates);
  Scalar sums;
  for (int element = 0; element < elements; ++element) {
    const std::uint64_t places = in_places_of(builder, element, lanes + elements, 1, 1);
    const Scalar own = builder.constant_scalar(places);
    const Scalar others = builder.constant_scalar(places ^ low_mask(lanes + elements));
    const Scalar sum =
        builder.add(builder.bit_and(started, own), builder.bit_or(propagates, others), Overflow::kWraps);
    sums = builder.bit_or(sums, builder.bit_and(sum, own));
  }
  return builder.bit_xor(sums, propagates);
}

}  // namespace

// As in Yee, "Integer addition and carryout": the masks of the two cases are added as integers.
Sum carries_by_kogge_stone(Builder& builder, const LimbSums& in) {
  constexpr int kVectorsInAWord = 7;  // which leaves bits for the carries out
  const Vector one = builder.constant(1), largest = builder.constant(low_mask(builder.function().radix));
  const int vectors = static_cast<int>(in.sums.vectors.size());
  Number number = in.sums;
  Scalar flags = in.has_carry_in ? builder.constant_scalar(low_mask(builder.elements())) : Scalar{};
  for (int first = 0; first < vectors; first += kVectorsInAWord) {
    const int end = std::min(vectors, first + kVectorsInAWord);
    Scalar generates, propagates;
    int lanes = 0;
    for (int i = first; i < end; ++i) {
      const auto placed = [&](Mask mask) { return builder.shift_left(builder.to_scalar(mask), lanes); };
      generates = builder.bit_or(generates, placed(generating_limbs(builder, in, i)));
      propagates = builder.bit_or(propagates, placed(builder.equal(number.vectors[i], largest)));
      lanes += lanes_in_use(builder, number.limbs, i);
    }
    const Scalar carries = carries_of_bits(builder, generates, propagates, flags, lanes);
    for (int i = first; i < end; ++i) {
      const Mask takes_carry = builder.to_mask(builder.shift_right(carries, (i - first) * kLanes));
      number.vectors[i] =
          builder.add(number.vectors[i], one, Overflow::kWraps, {takes_carry, number.vectors[i]});
    }
    flags = builder.shift_right(carries, lanes);
  }
  return {number, flags_in_every_lane(builder, flags)};
}

// Their Algorithm ProposedAdd. The carry into a byte is s − t − p, which is 0 or 1, and so the lowest bit of
// s ^ t ^ p: that takes all eight at once, before they go back to their lanes.
Sum carries_by_small_addition(Builder& builder, const LimbSums& in) {
  const int elements = builder.elements();
  Number number = in.sums;
  std::vector<Scalar> carried(elements);
  for (int i = 0; i < std::ssize(number.vectors); ++i) {
    const int lanes = lanes_in_use(builder, number.limbs, i);
    const StandIns stand_ins = stand_ins_for(builder, number.vectors[i], generating_limbs(builder, in, i));
    const Scalar bytes = builder.gather_bytes(stand_ins.t);
    Scalar carries;
    for (int element = 0; element < elements; ++element) {
      const auto own = [&](std::uint64_t byte) { return in_places_of(builder, element, lanes, 8, byte); };
      const Scalar t = elements == 1 ? bytes : builder.bit_and(bytes, builder.constant_scalar(own(0xff)));
      const std::uint64_t p = own(stand_ins.p) | ~own(0xff);
      // Some byte of p is below 255, so the carry fits.
      const Scalar addend =
          builder.add(builder.constant_scalar(i == 0 && in.has_carry_in ? p + 1 : p), carried[element]);
      const Scalar s = builder.add(t, addend, Overflow::kWraps);
      const Scalar t_xor_p = stand_ins.p % 2 == 0 ? t : builder.bit_xor(t, builder.constant_scalar(own(1)));
      carries = builder.bit_or(carries,
                               builder.bit_and(builder.bit_xor(s, t_xor_p), builder.constant_scalar(own(1))));
      carried[element] = builder.less(s, t);
    }
    number.vectors[i] = builder.add(number.vectors[i], builder.spread_bytes(carries), Overflow::kWraps);
  }
  Scalar flags;
  for (int element = 0; element < elements; ++element)
    flags = builder.bit_or(flags, builder.shift_left(carried[element], element));
  return {number, flags_in_every_lane(builder, flags)};
}

}  // namespace zeroword::kernels::across

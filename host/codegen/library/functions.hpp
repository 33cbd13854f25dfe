// The functions of a loaded library. Most targets' are called directly. Those in a guest, and those with
// limbs of 32 bits, are called on copies of their operands, so callers always hold a limb in 64 bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "host/codegen/run/guest/frame.hpp"

namespace zeroword::field {

// fp_mask: bit j stands for lane j. With one lane it is 0 or 0xFFFFFFFF.
using Mask = std::uint32_t;

// Calls, each on all lanes, by the names that `bench --op` takes: "mul", "mul-small", "fp2-sqr", "inv". An
// operation in Fp2 counts as itself alone, and so does an inversion.
using Counts = std::map<std::string, std::uint64_t, std::less<>>;
// Adds what a call with those arguments counts as.
using Counter = std::function<void(std::span<const codegen::Argument>, Counts&)>;
Counter counter_of(Counts counts);

// One function of a library. It lasts as long as its Field.
struct Binding {
  std::string name;        // as a library called fp has it: "fp2_mul"
  void* direct = nullptr;  // null where every call goes through `relay`
  std::function<std::uint64_t(std::span<codegen::Argument>)> relay;
};

// A function pointer that also reaches a guest.
template <typename Result, typename... Parameters>
struct Entry {
  const Binding* binding = nullptr;

  Result operator()(Parameters... parameters) const {
    if (binding->direct != nullptr) [[likely]]
      return reinterpret_cast<Result (*)(Parameters...)>(binding->direct)(parameters...);
    return relayed(parameters...);
  }

 private:
  [[gnu::noinline]] Result relayed(Parameters... parameters) const {
    std::array arguments{codegen::Argument::of(parameters)...};
    return static_cast<Result>(binding->relay(arguments));
  }
};

// The C API of one field. The table in api.cpp says what each does, and which fields have it. An element is
// `degree` consecutive fp_t. The conveniences are bound only for Purpose::kExport.
struct Functions {
  using Out = std::uint64_t*;
  using In = const std::uint64_t*;
  using Unary = Entry<void, Out, In>;
  using Binary = Entry<void, Out, In, In>;

  int degree = 1;
  Entry<Mask, Out, const std::uint8_t*> from_bytes, from_bytes_be;
  Entry<void, std::uint8_t*, In> to_bytes, to_bytes_be;
  Entry<void, Out, const std::uint8_t*, std::size_t> unpack, reduce_bytes, reduce_bytes_be;
  Entry<void, std::uint8_t*, In, std::size_t> pack;
  Entry<void, Out> set_zero, set_one;
  Entry<void, Out, std::uint32_t> set_small;
  Binary add, sub, mul, sop, mul_fp, mul_sparse, mul_line_d, mul_line_m;
  Unary neg, half, sqr, inv, canonical, reduce, conjugate, mul_nonresidue, cyclotomic_sqr, compressed_sqr;
  Entry<void, Out, In, std::uint32_t> mul_small, frobenius;
  Entry<void, Out, In, const std::uint8_t*, std::size_t> pow, pow_vartime;
  Entry<void, Out, In, std::size_t> inv_batch;
  Entry<Mask, Out, In> sqrt;
  Entry<void, std::int32_t*, In> legendre;
  Entry<Mask, In> is_square, is_zero, is_one;
  Entry<Mask, In, In> is_equal;
  Entry<void, Out, In, In, Mask> select;
  Entry<void, Out, Out, Mask> cswap;
};

}  // namespace zeroword::field

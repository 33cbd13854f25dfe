// A field's library, ready to call: the text that `gen` exports, compiled, loaded and checked against FLINT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/field/plan.hpp"
#include "host/kernels/load/cache.hpp"

namespace zeroword::field {

// fp_mask: bit j stands for lane j. With one lane it is 0 or 0xFFFFFFFF.
using Mask = std::uint32_t;

// The C API of Fp or of Fp2, as templates/field.h.in documents it. A pointer to words is one to fp_t or
// fp2_t.
struct Functions {
  using Out = std::uint64_t*;
  using In = const std::uint64_t*;
  using Unary = void (*)(Out r, In a);
  using Binary = void (*)(Out r, In a, In b);

  int degree = 1;  // 1 or 2: the numbers in an element
  Mask (*from_bytes)(Out r, const std::uint8_t* in) = nullptr;
  void (*to_bytes)(std::uint8_t* out, In a) = nullptr;
  // Only in Fp.
  void (*unpack)(Out r, const std::uint8_t* in, std::size_t stride) = nullptr;
  void (*pack)(std::uint8_t* out, In a, std::size_t stride) = nullptr;
  void (*set_zero)(Out r) = nullptr;
  void (*set_one)(Out r) = nullptr;
  void (*set_small)(Out r, std::uint32_t k) = nullptr;
  Binary add = nullptr, sub = nullptr, mul = nullptr;
  Binary sop = nullptr;  // a and b are two elements each
  Unary neg = nullptr, half = nullptr, sqr = nullptr, inv = nullptr, canonical = nullptr;
  Unary reduce = nullptr;  // each number of a has twice the limbs
  void (*mul_small)(Out r, In a, std::uint32_t k) = nullptr;
  void (*pow)(Out r, In a, const std::uint8_t* exponents, std::size_t length) = nullptr;
  Mask (*sqrt)(Out r, In a) = nullptr;
  void (*legendre)(std::int32_t* symbols, In a) = nullptr;
  Mask (*is_square)(In a) = nullptr;
  Mask (*is_zero)(In a) = nullptr;
  Mask (*is_equal)(In a, In b) = nullptr;
  void (*select)(Out r, In a, In b, Mask take_b) = nullptr;
  void (*cswap)(Out a, Out b, Mask swap) = nullptr;
};

// Consecutive fp_t, aligned and zero. An fp2_t is two of them.
class Elements {
 public:
  Elements(std::size_t element_size, int count);
  Elements(Elements&&) = default;

  std::uint64_t* operator[](int index) const { return first_ + index * words_; }

 private:
  std::size_t words_;
  std::vector<std::uint64_t> storage_;
  std::uint64_t* first_;
};

// For a check alone, the functions around the kernels are not optimised: they compile in a quarter of the
// time.
enum class Purpose { kUse, kCheck };

class Field {
 public:
  // Throws InputError where this processor lacks the target, and Error where a result is wrong.
  Field(Plan plan, const kernels::KernelCache& cache, Purpose purpose = Purpose::kUse);

  const Plan& plan() const { return plan_; }
  int lanes() const { return plan_.target->lanes; }                               // FP_LANES
  std::size_t bytes() const { return (plan_.layout.p().bits() + 7) / 8; }         // FP_BYTES
  std::size_t element_size() const { return alignment() * plan_.layout.size(); }  // sizeof(fp_t)
  std::size_t alignment() const { return sizeof(std::uint64_t) * lanes(); }
  const std::string& code_hash() const { return code_hash_; }  // SHA-256 of the sources

  const Functions& fp() const { return fp_; }
  const Functions& fp2() const { return fp2_; }
  // By the name that it has in a library called fp, such as "fp2_mul". Throws Error where there is none.
  void* function(const std::string& name) const;

  Elements elements(int count) const { return {element_size(), count}; }
  // fp_from_bytes and fp_to_bytes on one fp_t. There is a value for each lane, of at most bytes() bytes.
  Mask set(std::uint64_t* element, std::span<const Integer> values) const;
  std::vector<Integer> get(const std::uint64_t* element) const;

 private:
  kernels::Library compile(const kernels::KernelCache& cache, Purpose purpose);
  Functions find_functions(int degree) const;

  Plan plan_;
  std::string code_hash_;
  kernels::Library library_;
  Functions fp_;
  Functions fp2_;
};

}  // namespace zeroword::field

// Calls any function of a library's API on operands of its own: for the check against FLINT, and for timing.
#pragma once

#include "host/codegen/library/api.hpp"
#include "host/codegen/library/field.hpp"

namespace zeroword::field {

// A call of a function in this process, with up to four arguments, whose limbs lie as they do here.
class DirectCall {
 public:
  DirectCall(void* address, std::span<const codegen::Argument> arguments);
  // The calling conventions let a function ignore further arguments.
  std::uint64_t operator()() const { return function_(words_[0], words_[1], words_[2], words_[3]); }

 private:
  std::uint64_t (*function_)(std::uintptr_t, std::uintptr_t, std::uintptr_t, std::uintptr_t);
  std::array<std::uintptr_t, 4> words_{};
};

// Operands in one field of a library, with Inputs of their own in each lane. Limbs are written and read
// directly, so that no function vouches for another, and inputs are lazy at random.
class Trial {
 public:
  static constexpr int kApart = 3;  // the slot of a result that is no input

  // The exponents have `length` bytes.
  Trial(const Field& field, const Reference& flint, std::vector<Inputs> lanes, std::size_t length,
        std::uint64_t seed);

  // Writes the inputs. The call's result goes to the element of that slot, as in ApiFunction::slot_of.
  std::vector<codegen::Argument> prepare(const ApiFunction& function, int result = kApart);
  // The same, for a library that runs in this process. It lasts as long as the trial.
  DirectCall prepare_call(const ApiFunction& function, int result = kApart);
  // Of the latest call, which returned that. Throws Error, with the function and its input, where a result is
  // wrong or above its bound.
  void expect(const ApiFunction& function, std::span<const Outputs> expected, Mask returned = 0) const;
  std::vector<Outputs> expected(const ApiFunction& function) const;

  // With each small number, and with the result apart from the inputs and over each.
  void check(const ApiFunction& function);
  void check_bytes(bool is_big_endian);

 private:
  std::uint64_t* at(int slot) const { return memory_[slot * degree_]; }
  void require(bool holds, const ApiFunction& function, int lane) const;

  const Field& field_;
  const Reference& flint_;
  int degree_;
  Functions functions_;
  std::vector<Inputs> lanes_;
  std::size_t length_;
  std::mt19937_64 random_;
  Elements memory_;
  int result_ = kApart;
  std::vector<std::uint8_t> bytes_, exponents_, shared_exponent_, strings_;
  std::vector<std::int32_t> symbols_;
};

// That many cases, edges first. The exponents have `length` bytes.
std::vector<Inputs> sample_inputs(const Reference& flint, const codegen::Layout& layout, int count,
                                  std::size_t length, std::mt19937_64& random);

// Every function that is bound, in every field, on at least that many cases. Throws as Trial::expect does.
void check_field(const Field& field, int cases, std::uint64_t seed);

}  // namespace zeroword::field

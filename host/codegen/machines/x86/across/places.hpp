// Where the emitter of vector code keeps its values: the three register files, the stack and the table of
// constants.
#pragma once

#include <map>
#include <string>

#include "host/codegen/ir/vectors/passes.hpp"
#include "host/codegen/machines/x86/listing.hpp"

namespace zeroword::codegen::across {

// The text of a function, with its constants.
class AvxListing : public X86Listing {
 public:
  explicit AvxListing(const Function& function)
      : X86Listing(function, function.across->elements), name_(function.name), code_(*function.across) {}

  // Takes the spelling of AVX-512.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): no caller may bypass it
  void print(std::string_view mnemonic, std::initializer_list<std::string_view> operands);
  std::string vector_constant(const Lanes& lanes);
  std::string word_constant(std::uint64_t word);
  // Puts these bits in k7, which no value has.
  void set_spare_mask(std::uint64_t bits);
  // Moves `words` words between memory and the lowest lanes of a vector register. A load clears the others.
  void transfer(const Step& step, int vector);
  static std::string address_of(const Step& step);
  // They follow the function's own constants.
  std::string tables() const;

 private:
  std::string name_;
  const Code& code_;
  std::map<Lanes, std::size_t> vectors_;
  std::map<std::uint64_t, std::size_t> words_;
  std::uint64_t spare_mask_ = 0;
};

// The registers of one kind of value.
class AvxRegisters : public Mover {
 public:
  AvxRegisters(const Function& function, Kind kind, AvxListing& listing);

  Allocator& allocator() { return allocator_; }
  std::string name(int number) const;
  // The value in a register.
  std::string read(int value) { return name(allocator_.to_register(Value{value})); }
  // The same, or in memory where an instruction can take it from there and no register is to spare.
  std::string read_anywhere(int value);
  // A register for the value, which may be that of an input that dies.
  std::string define(int value) { return bind(value, allocator_.for_result()); }
  // The same, with `initial` in it.
  std::string define(int value, int initial) { return bind(value, allocator_.consume(Value{initial})); }
  std::string bind(int value, int number);

  void move(const Place& to, const Place& from) override;

 private:
  std::string operand(const Place& place) const;
  void repeat_source(int number, const Step& step);

  const Code& code_;
  Kind kind_;
  AvxListing& listing_;
  Function uses_;
  Allocator allocator_;
};

}  // namespace zeroword::codegen::across

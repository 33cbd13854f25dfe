// A field's library, ready to call: the text that `gen` exports, compiled, loaded and checked against FLINT.
#pragma once

#include <list>
#include <memory>
#include <optional>

#include "host/codegen/library/part.hpp"
#include "host/codegen/library/plan.hpp"
#include "host/codegen/library/reference.hpp"
#include "host/codegen/run/cache.hpp"

namespace zeroword::codegen {
class Guest;
}

namespace zeroword::field {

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
// time. Only the check of what is exported has the conveniences, which add a fifth to that.
enum class Purpose { kUse, kCheck, kExport };

// Sees each call before it is made. Where it gives a result, the call is not made.
using Observer = std::function<std::optional<std::uint64_t>(const Binding&, std::span<codegen::Argument>)>;

// Thread-safe, except while it has an Observation.
class Field {
 public:
  // An Arm target that this processor lacks runs in a guest. Throws InputError where the target cannot run at
  // all, and Error where a result is wrong. Whoever adds a function outside api() checks that.
  Field(Plan plan, const codegen::KernelCache& cache, Purpose purpose = Purpose::kUse,
        std::span<const Part> parts = {});
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;

  const Plan& plan() const { return plan_; }
  int lanes() const { return plan_.target->lanes; }                                        // FP_LANES
  Mask all_lanes() const { return lanes() == 1 ? ~Mask{0} : ~Mask{0} >> (32 - lanes()); }  // FP_TRUE
  std::size_t bytes() const { return (plan_.layout.p().bits() + 7) / 8; }                  // FP_BYTES
  std::size_t words() const { return std::size_t{1} * lanes() * plan_.layout.size(); }     // of an fp_t here
  std::size_t element_size() const { return sizeof(std::uint64_t) * words(); }
  const std::string& code_hash() const { return code_hash_; }  // SHA-256 of the sources
  // Each call is then a message to another process, and none may be timed.
  bool is_in_guest() const { return guest_ != nullptr; }

  // 1, 2, and those of its tower.
  const std::vector<int>& degrees() const { return degrees_; }
  // Throws Error where it has no such field.
  const Functions& in(int degree) const;
  const Functions& fp() const { return functions_[1]; }
  const Functions& fp2() const { return functions_[2]; }
  // Any function, by Binding::name, wherever it runs. Returns its first result register. Throws Error where
  // there is no such function.
  std::uint64_t call(const std::string& name, std::span<const codegen::Argument> arguments) const;
  // The same function's address, where it takes limbs as they lie here. Null elsewhere, as in a guest.
  void* address_of(const std::string& name) const;
  // Binds a further function. `relay` calls it where that cannot be done directly.
  const Binding& bind(const std::string& name, decltype(Binding::relay) relay, Counter counter);

  Elements elements(int count) const { return {element_size(), count}; }
  // These two take an element for each lane, and go through from_bytes and to_bytes.
  Mask set(std::uint64_t* element, std::span<const Element> values) const;
  std::vector<Element> get(const std::uint64_t* element, int degree) const;
  // The same in Fp.
  Mask set(std::uint64_t* number, std::span<const Integer> values) const;
  std::vector<Integer> get(const std::uint64_t* number) const;
  // The same element in every lane.
  void broadcast(std::uint64_t* element, const Element& value) const;
  // The number that the limbs of one lane make; nothing where a limb or the number exceeds its bound.
  std::optional<Integer> limbs_of(const std::uint64_t* number, int lane) const;
  void set_limbs(std::uint64_t* number, int lane, const Integer& held) const;

  // Where calls are being counted, what they are added to; else null.
  Counts* counts() const { return counts_; }

 private:
  friend class Observation;

  void bind_api(int degree, Purpose purpose, const std::map<std::string, Counter>& counters);
  std::string symbol_of(const std::string& name) const;

  Plan plan_;
  std::string code_hash_;
  // One of these two.
  std::unique_ptr<const codegen::Library> library_;
  std::shared_ptr<const codegen::Guest> guest_;
  std::vector<int> degrees_{1, 2};
  std::vector<Functions> functions_;                       // by degree
  mutable std::list<std::pair<Binding, void*>> bindings_;  // with their addresses
  mutable Counts* counts_ = nullptr;
  mutable Observer observer_;
};

// While it lives, every call of the field's bindings is counted, or shown to the observer.
class Observation {
 public:
  Observation(const Field& field, Counts* counts, Observer observer = {});
  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;
  ~Observation();

 private:
  const Field& field_;
};

// "mul=1275 sqr=1020 add=1020": the products first, then the rest by name.
std::string counts_text(const Counts& counts);

}  // namespace zeroword::field

#include "host/field/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <type_traits>
#include <utility>

#include "host/field/check.hpp"
#include "host/field/sources.hpp"
#include "host/kernels/kernel.hpp"
#include "host/kernels/load/digest.hpp"

namespace zeroword::field {
namespace {

std::string as_asm_statement(const std::string& assembler) {
  std::string text = "__asm__(\".pushsection .text\\n\"\n";
  std::istringstream lines(assembler);
  for (std::string line; std::getline(lines, line);) {
    text += '"';
    for (const char c : line) text.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    text += "\\n\"\n";
  }
  return text + "\".att_syntax\\n.popsection\");\n";
}

// The cache compiles one text, with the flags for kernels. So the files are joined, the functions ask for the
// level that the Makefile gives them, and calls between them are direct, as they are in a static library.
std::string as_one_text(const Plan& plan, const Sources& sources, Purpose purpose) {
  const auto without_header = [&](std::string text) {
    const std::string include = fmt::format("#include \"{}\"", sources.header.name);
    return text.erase(text.find(include), include.size());
  };
  const bool is_c = plan.target->language == kernels::Language::kC;
  return "#include <stddef.h>\n#include <stdint.h>\n#pragma GCC visibility push(protected)\n" +
         sources.header.text + "#pragma GCC visibility pop\n" +
         (is_c ? without_header(sources.kernels.text) : as_asm_statement(sources.kernels.text)) +
         fmt::format("#pragma GCC optimize(\"O{}\")\n", purpose == Purpose::kUse ? 2 : 0) +
         without_header(sources.functions.text);
}

}  // namespace

Elements::Elements(std::size_t element_size, int count) : words_(element_size / sizeof(std::uint64_t)) {
  constexpr std::size_t kLineWords = 8;
  storage_.resize(words_ * count + kLineWords);
  first_ = storage_.data() + -(reinterpret_cast<std::uintptr_t>(storage_.data()) / 8) % kLineWords;
}

Field::Field(Plan plan, const kernels::KernelCache& cache, Purpose purpose)
    : plan_(std::move(plan)),
      library_(compile(cache, purpose)),
      fp_(find_functions(1)),
      fp2_(find_functions(2)) {
  // Roots are checked on a non-square and a square.
  check_field(*this, 2, 1);
}

kernels::Library Field::compile(const kernels::KernelCache& cache, Purpose purpose) {
  kernels::require_runnable(*plan_.target);
  const std::string text = as_one_text(plan_, library_sources(plan_), purpose);
  code_hash_ = kernels::digest(text);
  return cache.load(text, kernels::Language::kC);
}

void* Field::function(const std::string& name) const {
  return library_.symbol(name.starts_with("fp") ? plan_.name + name.substr(2) : name);
}

Functions Field::find_functions(int degree) const {
  Functions api{degree};
  const auto find = [&](auto& pointer, const char* name) {
    pointer = reinterpret_cast<std::remove_reference_t<decltype(pointer)>>(
        function(std::string(degree == 1 ? "fp_" : "fp2_") + name));
  };
  find(api.from_bytes, "from_bytes");
  find(api.to_bytes, "to_bytes");
  if (degree == 1) {
    find(api.unpack, "unpack");
    find(api.pack, "pack");
  }
  find(api.set_zero, "set_zero");
  find(api.set_one, "set_one");
  find(api.set_small, "set_small");
  find(api.add, "add");
  find(api.sub, "sub");
  find(api.mul, "mul");
  find(api.sop, "sop");
  find(api.neg, "neg");
  find(api.half, "half");
  find(api.sqr, "sqr");
  find(api.inv, "inv");
  find(api.canonical, "canonical");
  find(api.reduce, "reduce");
  find(api.mul_small, "mul_small");
  find(api.pow, "pow");
  find(api.sqrt, "sqrt");
  find(api.legendre, "legendre");
  find(api.is_square, "is_square");
  find(api.is_zero, "is_zero");
  find(api.is_equal, "is_equal");
  find(api.select, "select");
  find(api.cswap, "cswap");
  return api;
}

Mask Field::set(std::uint64_t* element, std::span<const Integer> values) const {
  if (std::ssize(values) != lanes()) throw Error("an element takes one value for each lane");
  std::vector<std::uint8_t> packed(bytes() * lanes());
  for (std::size_t j = 0; j < values.size(); ++j) {
    const std::vector<std::uint64_t> words = values[j].limbs(64, static_cast<int>((bytes() + 7) / 8));
    for (std::size_t i = 0; i < bytes(); ++i)
      packed[j * bytes() + i] = static_cast<std::uint8_t>(words[i / 8] >> (i % 8 * 8));
  }
  return fp_.from_bytes(element, packed.data());
}

std::vector<Integer> Field::get(const std::uint64_t* element) const {
  std::vector<std::uint8_t> packed(bytes() * lanes());
  fp_.to_bytes(packed.data(), element);
  std::vector<Integer> values(lanes());
  for (std::size_t j = 0; j < values.size(); ++j) {
    std::vector<std::uint64_t> words((bytes() + 7) / 8);
    for (std::size_t i = 0; i < bytes(); ++i)
      words[i / 8] |= std::uint64_t{packed[j * bytes() + i]} << (i % 8 * 8);
    values[j] = Integer::from_limbs(words, 64);
  }
  return values;
}

}  // namespace zeroword::field

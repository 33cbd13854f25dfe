// A kernel's product is a·b/R. The factors 1/R that the running product collects on the way up come back as
// factors R in its inverse, and the way down spends exactly those: so nothing is converted.
#include "host/calc/inversion.hpp"

#include <cstring>
#include <vector>

namespace zeroword::calc {
namespace {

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

}  // namespace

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

}  // namespace zeroword::calc

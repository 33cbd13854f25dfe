#include "host/search/spec/sizes.hpp"

#include <mpfr.h>

#include <bit>

namespace zeroword {
namespace {

class Logarithm {
 public:
  explicit Logarithm(const Integer& value) {
    mpfr_init2(real_, 128);
    mpfr_set_str(real_, value.hex().c_str(), 16, MPFR_RNDN);
    mpfr_log2(real_, real_, MPFR_RNDN);
    mpfr_mul_2ui(real_, real_, kSizeFractionBits, MPFR_RNDN);
  }
  Logarithm(const Logarithm&) = delete;
  Logarithm& operator=(const Logarithm&) = delete;
  ~Logarithm() { mpfr_clear(real_); }

  Size rounded() const { return mpfr_get_si(real_, MPFR_RNDN); }

 private:
  mpfr_t real_;
};

}  // namespace

Size size_of(const Integer& value) { return Logarithm(value).rounded(); }

std::vector<Size> sizes_of_products(std::span<const Size> factors, Size limit) {
  std::vector<Size> sizes{0};
  for (const Size factor : factors) {
    sizes = with_multiples(
        sizes, factor, limit, [](Size size) { return size; }, [&](Size size) { return size + factor; });
  }
  return sizes;
}

SizeTable::SizeTable(std::vector<Size> sizes, Size limit) : sizes_(std::move(sizes)) {
  bucket_shift_ = std::bit_width(static_cast<std::uint64_t>(limit) / sizes_.size());
  sizes_.push_back(kBeyondEveryWindow);
  std::uint32_t index = 0;
  for (Size bucket = 0; bucket <= limit >> bucket_shift_; ++bucket) {
    while (sizes_[index] < bucket << bucket_shift_) ++index;
    bucket_starts_.push_back(index);
  }
}

}  // namespace zeroword

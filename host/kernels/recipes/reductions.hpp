// Montgomery reductions. Out: t/R mod p, below t/R + p.
// The `friendly` ones need p ≡ −1 modulo the radix, as p = 2^x·m − 1 is once x reaches the limb size: then
// the quotient limb is the low limb itself, and only the limbs of p + 1 are multiplied.
#pragma once

#include "host/kernels/layout.hpp"
#include "host/kernels/steps/steps.hpp"

namespace zeroword::kernels {

Wide reduce_by_rows(Steps& steps, const Layout& layout, Wide t);
Wide reduce_friendly_by_rows(Steps& steps, const Layout& layout, Wide t, ZeroWords zero_words);

Wide reduce_by_scanning(Steps& steps, const Layout& layout, Wide t);
Wide reduce_friendly_by_scanning(Steps& steps, const Layout& layout, Wide t, ZeroWords zero_words);

// Friendly too. Algorithm 2 of Bos and Friedberger; and the same with as few limbs as m itself has. Where
// m·2^(x mod radix) takes one more, each product is shifted; otherwise the shift goes into the constant.
Wide reduce_large_radix(Steps& steps, const Layout& layout, Wide t);
Wide reduce_shifted(Steps& steps, const Layout& layout, Wide t);
// The shifted one in blocks of four limbs whatever x is, as Seo, Liu, Longa and Hu use it on AArch64. p + 1
// ends in two zero limbs at least.
Wide reduce_shifted_by_four(Steps& steps, const Layout& layout, Wide t);

}  // namespace zeroword::kernels

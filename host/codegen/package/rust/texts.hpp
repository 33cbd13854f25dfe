// Templates, names and numbers, as Rust has them.
#pragma once

#include "host/codegen/library/templates.hpp"
#include "host/codegen/limbs/layout.hpp"

namespace zeroword::package::rust {

// A file of templates/, with its values.
std::string filled(std::string_view file, const field::Values& values);

bool is_keyword(std::string_view word);
// The word as an identifier, or nothing for the few keywords that have no raw form.
std::string identifier_for(const std::string& word);

// An array of so many 64-bit words.
std::string limbs_literal(const Integer& value, int count);
// The Fp whose limbs hold the value modulo p, and the one that stands for the value.
std::string raw_literal(const codegen::Layout& layout, const Integer& value);
std::string element_literal(const codegen::Layout& layout, const Integer& value);

// The values of constants.rs.
field::Values constant_values(const codegen::Layout& layout);

}  // namespace zeroword::package::rust

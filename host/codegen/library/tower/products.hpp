// A tower's arithmetic, as formulas.
#pragma once

#include "host/codegen/formula/compile.hpp"
#include "host/codegen/formulas/towers.hpp"
#include "host/codegen/library/tower/choice.hpp"

namespace zeroword::tower {

// The field of that degree, from 2, over Fp2.
formula::Extension extension_of(const Integer& p, int degree, int nonresidue);

// Each is a function of the header, but for Frobenius's maps for p and p², which are static.
std::vector<formula::Routine> tower_routines(const field::Plan& plan, const Choice& choice);

// What `gen --tower` adds to a field's library.

// Throws InputError where a tower's types would clash with the C library's.
void require_tower_name(const std::string& name);

// It works for every target on every processor, and throws as require_tower_name does. Further routines share
// the tower's kernels.
field::Part library_part(const field::Plan& plan, const Choice& choice,
                         std::span<const formula::Routine> more = {});

}  // namespace zeroword::tower

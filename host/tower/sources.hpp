// What `gen --tower` adds to a field's library.
#pragma once

#include "host/field/part.hpp"
#include "host/tower/choice.hpp"

namespace zeroword::tower {

// It works for every target on every processor. Throws InputError where the plan's name cannot have a tower.
field::Part library_part(const field::Plan& plan, const Choice& choice);

}  // namespace zeroword::tower

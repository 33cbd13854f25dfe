// Reorders code so that independent work fills the waits of its longest chain of dependent steps.
#pragma once

#include "host/kernels/across/program.hpp"

namespace zeroword::kernels::across {

// The same steps, each still after those that it reads, with the stores last.
Code scheduled(const Code& code);

}  // namespace zeroword::kernels::across

#include "host/base/errors.hpp"
#include "host/kernels/across/across.hpp"

namespace zeroword::kernels::across {

std::string emit_sve(const Function& function) { throw Error(function.name + ": no SVE emitter"); }

}  // namespace zeroword::kernels::across

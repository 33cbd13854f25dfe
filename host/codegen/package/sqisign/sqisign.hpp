// `gen --api sqisign`: the files that make a library's folder the field layer of one level in SQIsign's tree.
#pragma once

#include "host/codegen/package/wrapper.hpp"

namespace zeroword::package::sqisign {

Wrapper wrapper();

}  // namespace zeroword::package::sqisign

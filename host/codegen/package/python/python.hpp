// `gen --language python`: a package for pip. README.md maps its files.
#pragma once

#include "host/codegen/package/wrapper.hpp"

namespace zeroword::package::python {

Wrapper wrapper();

}  // namespace zeroword::package::python

// `gen --language rust`: a crate. README.md maps its files.
#pragma once

#include "host/codegen/package/wrapper.hpp"

namespace zeroword::package::rust {

Wrapper wrapper();

}  // namespace zeroword::package::rust

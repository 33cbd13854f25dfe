#include "host/codegen/package/wrapper.hpp"

namespace zeroword::package {

std::span<const Wrapper> languages() {
  static const std::vector<Wrapper> table{
      {"c"},
  };
  return table;
}

std::span<const Wrapper> apis() {
  static const std::vector<Wrapper> table{
      {"zeroword"},
  };
  return table;
}

}  // namespace zeroword::package

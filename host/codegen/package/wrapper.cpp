#include "host/codegen/package/wrapper.hpp"

#include "host/codegen/package/python/python.hpp"
#include "host/codegen/package/rust/rust.hpp"
#include "host/codegen/package/sqisign/sqisign.hpp"

namespace zeroword::package {

std::span<const Wrapper> languages() {
  static const std::vector<Wrapper> table{
      {"c"},
      rust::wrapper(),
      python::wrapper(),
  };
  return table;
}

std::span<const Wrapper> apis() {
  static const std::vector<Wrapper> table{
      {"zeroword"},
      sqisign::wrapper(),
  };
  return table;
}

}  // namespace zeroword::package

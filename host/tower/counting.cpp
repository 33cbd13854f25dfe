#include "host/tower/counting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "host/tower/templates.hpp"

namespace zeroword::tower {
namespace {

// As `bench --op` names them.
std::vector<std::string> counted_operations() {
  std::vector<std::string> names;
  for (const std::string operation :
       {"mul", "sqr", "sop", "mul-small", "add", "sub", "neg", "half", "inv", "reduce"}) {
    names.push_back(operation);
    names.push_back("fp2-" + operation);
  }
  return names;
}

}  // namespace

std::string counting_text(const field::Plan& plan) {
  std::string macros;
  int index = 0;
  for (const std::string& operation : counted_operations()) {
    std::string function =
        plan.name + (operation.starts_with("fp2-") ? operation.substr(2) : "-" + operation);
    std::ranges::replace(function, '-', '_');
    macros +=
        fmt::format("#define {0}(...) ({1}_counts[{2}]++, {0}(__VA_ARGS__))\n", function, plan.name, index++);
  }
  return tower_text("counting.c", plan, {{"COUNT", std::to_string(index)}, {"MACROS", macros}});
}

CallCounts read_counts(const field::Field& field) {
  const std::vector<std::string> names = counted_operations();
  std::vector<std::uint8_t> bytes(8 * names.size());
  field.call("fp_take_counts", std::array{kernels::Argument::of(bytes.data(), bytes.size())});
  CallCounts counts;
  for (std::size_t k = 0; k < bytes.size(); ++k) {
    if (bytes[k] != 0) counts[names[k / 8]] += std::uint64_t{bytes[k]} << (k % 8 * 8);
  }
  return counts;
}

}  // namespace zeroword::tower

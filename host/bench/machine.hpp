// What a measurement was taken on.
#pragma once

#include <string>

namespace zeroword {

struct Machine {
  std::string name;      // $ZEROWORD_MACHINE, or else the host name
  std::string cpu;       // the model, as the processor states it
  std::string flags;     // the instruction sets that matter to kernels, separated by blanks
  std::string compiler;  // the first line of `cc --version`; empty where there is no compiler
  bool operator==(const Machine&) const = default;
};

Machine this_machine();
// Its name alone, without running the compiler.
std::string machine_name();

}  // namespace zeroword

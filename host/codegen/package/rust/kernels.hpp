// A crate's folder kernels/: the proved assembler as global_asm! takes it, and its proof from there.
#pragma once

#include <array>

#include "host/codegen/library/templates.hpp"
#include "host/codegen/package/verify.hpp"

namespace zeroword::package::rust {

struct Machine {
  std::string_view target;
  std::string_view architecture;  // as Rust names it
};
inline constexpr std::array<Machine, 2> kMachines{{{"x64", "x86_64"}, {"aarch64", "aarch64"}}};

// The kernels under their contracts, and then the macros of each object format.
std::vector<std::string> kernel_file_names(const Machine& machine);
// From the files of a C library for that machine.
std::vector<field::SourceFile> kernel_files(const Machine& machine, const std::string& name,
                                            std::span<const field::SourceFile> library);

// The values of machines.rs, for a crate with those files of every machine, or with none.
field::Values machine_values(std::span<const field::SourceFile> files);

// As Wrapper::verify.
std::vector<KernelVerdict> verify_crate(const std::filesystem::path& directory);

}  // namespace zeroword::package::rust

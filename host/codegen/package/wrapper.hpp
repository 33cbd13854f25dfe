// What `gen --language` and `gen --api` make of a field's C library.
#pragma once

#include "host/codegen/package/generate.hpp"
#include "host/codegen/package/verify.hpp"

namespace zeroword::package {

struct Wrapper {
  std::string_view name;
  // Every file that it can write for a library of that name, by its path below the library's folder. Each
  // starts with file_heading(), whose first line must still be a comment when a checksum is added to its end.
  std::vector<std::string> (*file_names)(const std::string& name) = nullptr;
  // Settles what the request leaves open and the wrapper cannot. Throws InputError for what it cannot serve.
  void (*prepare)(Request& request) = nullptr;
  // Turns the files of the proved and checked C library into its own.
  void (*wrap)(const Request& request, std::span<const formula::Routine> routines,
               Library& library) = nullptr;
  // Where its kernels are no longer in a C library: proves them. Nothing where the folder is not of its kind.
  std::vector<KernelVerdict> (*verify)(const std::filesystem::path& directory) = nullptr;
};

// The first of each changes nothing, and has no functions.
std::span<const Wrapper> languages();
std::span<const Wrapper> apis();

}  // namespace zeroword::package

// Compiled kernels, kept under the hash of their source and compiler. A file appears by one rename, so any
// number of threads and processes may share the cache. It ends with the hash of its contents, because the
// loader would crash on a truncated one; a damaged file is built again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "host/kernels/load/compiler.hpp"
#include "host/kernels/load/library.hpp"

namespace zeroword::kernels {

class KernelCache {
 public:
  // kernels/ in the data directory, with the system's compiler.
  KernelCache();
  KernelCache(std::filesystem::path directory, Compiler compiler);

  // Thread-safe.
  Library load(const std::string& source, Language language) const;
  // Removes the files that were used longest ago, and what interrupted builds have left.
  void trim(std::uintmax_t max_bytes = 256 << 20) const;

 private:
  void build(const std::string& source, Language language, const std::filesystem::path& file) const;

  std::filesystem::path directory_;
  Compiler compiler_;
};

}  // namespace zeroword::kernels

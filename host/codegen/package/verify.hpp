// Gives a library's files to the checker of host/proof: those that `gen` is about to write, or those that
// `verify --library` finds.
#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "host/codegen/library/sources.hpp"

namespace zeroword::proof {
struct Promises;
}

namespace zeroword::package {

struct KernelVerdict {
  std::string file;
  std::string symbol;
  std::string failure;          // empty where it is proved, or tested only
  bool is_tested_only = false;  // the header says so, and has no contract for it
};

// The texts of kernels, each with its contracts, that are proved for one prime and layout.
using ProvedTexts = std::set<std::string>;

// A verdict for each kernel that a header names or an assembler file exports. It passes over what is `known`,
// and adds to that. Throws Error where there is no library, or a header has no contracts or a malformed one.
std::vector<KernelVerdict> verify_files(std::span<const field::SourceFile> files,
                                        ProvedTexts* known = nullptr);

// Why the code around the kernels does not fit what is promised of them, or nothing.
using Contradiction = std::function<std::string(const proof::Promises&)>;

// Those of one assembler file of the library with that name, against the contracts in another. Throws
// likewise.
std::vector<KernelVerdict> verify_kernels(const std::string& name, const field::SourceFile& contracts,
                                          const field::SourceFile& assembler,
                                          const Contradiction& contradiction);

// Throws Error unless it is a regular file that can be read.
std::string text_of_file(const std::filesystem::path& file);

// Of a C library, or of each library in a language's package. Throws likewise, and InputError for what is no
// directory.
std::vector<KernelVerdict> verify_directory(const std::filesystem::path& directory);

}  // namespace zeroword::package

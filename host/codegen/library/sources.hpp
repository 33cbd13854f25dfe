// The standalone C library of a field, as text. docs/library.md describes it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/codegen/library/contracts.hpp"
#include "host/codegen/library/part.hpp"
#include "host/codegen/library/plan.hpp"

namespace zeroword::field {

struct SourceFile {
  std::string name;
  std::string text;
};

struct Sources {
  SourceFile header;     // NAME.h
  SourceFile functions;  // NAME.c: all that is built on the kernels
  SourceFile kernels;    // NAME_kernels.S, or NAME_kernels.c
};

// Whether the sources are files that include their header, or are to follow it in one text. The last also
// leaves out conveniences.hpp's part.
enum class Packaging { kFiles, kJoined, kJoinedCore };

// These work for every target on every processor, and give the same bytes for the same plan.
Sources library_sources(const Plan& plan, std::span<const Part> parts = {},
                        Packaging packaging = Packaging::kFiles);
// The sources, a self-test, a benchmark, a Makefile and a CMake file. For a GPU: one header, a self-test and
// a Makefile.
std::vector<SourceFile> library_files(const Plan& plan, std::span<const Part> parts = {},
                                      const ProofScope& scope = {});

// As in plan.hpp, for a library with those parts.
std::string pinned_algorithms(const Plan& plan, std::span<const Part> parts);

// What the first line of each of those files contains.
std::string origin_mark(const std::string& name);
// Their first lines, without a final line break: that mark, and then the licence. Each line but the first
// starts with the margin of the file's comments, such as " * ".
std::string file_heading(const std::string& name, std::string_view margin);

}  // namespace zeroword::field

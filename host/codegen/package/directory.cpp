#include "host/codegen/package/directory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"
#include "host/codegen/library/templates.hpp"
#include "host/codegen/package/wrapper.hpp"
#include "host/codegen/run/cache.hpp"

namespace zeroword::package {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kChecksumLabel = " Checksum: ";
// Cargo rewrites it, so it has no mark and no checksum, and one that exists is left to cargo.
constexpr std::string_view kLockFile = "Cargo.lock";

// Those of every target and wrapper, since one library replaces another.
std::vector<std::string> all_source_names(const std::string& name) {
  std::vector<std::string> names{
      name + ".h",      name + ".cuh",     name + ".c",       name + "_kernels.S", name + "_kernels.c",
      name + "_test.c", name + "_test.cu", name + "_bench.c", "Makefile",          "CMakeLists.txt"};
  for (const std::span<const Wrapper> table : {languages(), apis()}) {
    for (const Wrapper& wrapper : table.subspan(1))
      std::ranges::move(wrapper.file_names(name), std::back_inserter(names));
  }
  return names;
}

// What the Makefiles build.
std::vector<std::string> product_names(const std::string& name) {
  return {"lib" + name + ".a", name + ".o",        name + "_kernels.o", name + "_test",
          name + "_bench",     name + "_test.exe", name + "_bench.exe"};
}

// Empty where the file is not from a library of that name.
std::string generated_text(const fs::path& file, const std::string& name) {
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(file, ignored))) return "";
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  std::string text = std::move(bytes).str();
  return text.find(field::origin_mark(name)) < text.find('\n') ? text : "";
}

std::string with_checksum(std::string text) {
  const std::string checksum = codegen::digest(text).substr(0, 16);
  return text.insert(text.find('\n'), std::string(kChecksumLabel) + checksum);
}

bool has_checksum(const std::string& text) { return text.find(kChecksumLabel) < text.find('\n'); }

bool matches_checksum(const std::string& text) {
  const std::size_t label = text.find(kChecksumLabel), end = text.find('\n');
  return end != std::string::npos && with_checksum(text.substr(0, label) + text.substr(end)) == text;
}

InputError no_room(const fs::path& place, const std::string& cause) {
  return InputError(fmt::format("{} {}: choose another --out, or add --force", place.string(), cause));
}

void require_no_stranger(const fs::path& place, const std::string& name) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(place, ignored)) && generated_text(place, name).empty())
    throw no_room(place, "exists and was not generated for the field " + name);
}

// An archive, or an object or a program for ELF, Mach-O or Windows.
bool is_compiled(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(file, ignored))) return false;
  std::string magic(4, '\0');
  std::ifstream(file, std::ios::binary).read(magic.data(), std::ssize(magic));
  constexpr std::array kStarts{"!<ar", "\177ELF",  "\xcf\xfa\xed\xfe", "MZ\x90",
                               "MZx",  "\x64\x86", "\x64\xaa"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return magic.starts_with(start); });
}

// A file without a checksum may have been edited, so a copy of it is kept.
void keep_unverified_files(const fs::path& directory, const std::string& name) {
  for (const std::string& file : all_source_names(name)) {
    const std::string text = generated_text(directory / file, name);
    if (text.empty() || has_checksum(text)) continue;
    const fs::path copy = directory / (file + ".orig");
    std::error_code error;
    if (generated_text(copy, name) != text && !fs::copy_file(directory / file, copy, error))
      throw no_room(copy, "cannot take a copy of a file without a checksum: " + error.message());
  }
}

void remove_stale(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  if (error) throw Error(fmt::format("cannot remove {}: {}", file.string(), error.message()));
}

// Files that are written beside their places, and take them only once all are whole.
class Drafts {
 public:
  Drafts() = default;
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    for (const fs::path& place : places_) fs::remove(draft_of(place), ignored);
  }

  void write(const fs::path& place, const std::string& text) {
    std::error_code error;
    fs::create_directories(place.parent_path(), error);
    if (error)
      throw Error(fmt::format("cannot create {}: {}", place.parent_path().string(), error.message()));
    places_.push_back(place);
    std::ofstream stream(draft_of(place), std::ios::binary);
    stream << text;
    stream.close();
    if (!stream) throw Error(fmt::format("cannot write {}: {}", place.string(), std::strerror(errno)));
  }

  void publish() const {
    for (const fs::path& place : places_) {
      std::error_code error;
      fs::rename(draft_of(place), place, error);
      if (error) throw Error(fmt::format("cannot write {}: {}", place.string(), error.message()));
    }
  }

 private:
  static fs::path draft_of(const fs::path& place) {
    return fmt::format("{}.{}.part", place.string(), getpid());
  }

  std::vector<fs::path> places_;
};

}  // namespace

void require_room(const fs::path& directory, const std::string& name, const Integer& p) {
  std::error_code error;
  if (directory.empty() || (fs::exists(directory, error) && !fs::is_directory(directory, error)))
    throw InputError(fmt::format("'{}' is not a directory", directory.string()));
  field::require_name(name);
  bool has_library = false;
  for (const std::string& file : all_source_names(name)) {
    const std::string text = generated_text(directory / file, name);
    if (text.empty()) continue;
    has_library = true;
    if (has_checksum(text) && !matches_checksum(text)) throw no_room(directory / file, "has been edited");
    const fs::path base = fs::path(file).filename();
    const bool is_header = base == name + ".h" || base == name + ".cuh" || file == "src/lib.rs";
    if (is_header && text.find(fmt::format(" p = {}\n", p.hex())) == std::string::npos)
      throw no_room(directory / file, "is for another prime");
  }
  require_no_stranger(directory / "Makefile", name);
  for (const std::string& product : product_names(name)) {
    if (!has_library || !is_compiled(directory / product)) require_no_stranger(directory / product, name);
  }
}

bool yield_to_project(const fs::path& directory, std::vector<field::SourceFile>& files) {
  const auto ours = std::ranges::find(files, "CMakeLists.txt", &field::SourceFile::name);
  std::error_code ignored;
  if (ours == files.end() || !fs::is_regular_file(directory / ours->name, ignored)) return false;
  std::ifstream stream(directory / ours->name);
  std::string first_line;
  std::getline(stream, first_line);
  const std::string mark = field::origin_mark("");  // up to its full stop, that of every field
  if (first_line.find(mark.substr(0, mark.find('.'))) != std::string::npos) return false;
  files.erase(ours);
  return true;
}

void write_library(const fs::path& directory, const std::string& name, const Integer& p,
                   std::span<const field::SourceFile> files, bool force) {
  field::require_name(name);
  const auto known = all_source_names(name);
  for (const field::SourceFile& file : files) {
    if (std::ranges::count(known, file.name) == 0)
      throw Error(fmt::format("'{}' is no file of a library", excerpt_of(file.name)));
  }
  if (!force) {
    require_room(directory, name, p);
    for (const field::SourceFile& file : files) {
      if (file.name != kLockFile) require_no_stranger(directory / file.name, name);
    }
    keep_unverified_files(directory, name);
  }

  Drafts drafts;
  for (const field::SourceFile& file : files) {
    std::error_code ignored;
    if (file.name != kLockFile) {
      drafts.write(directory / file.name, with_checksum(file.text));
    } else if (force || !fs::exists(directory / file.name, ignored)) {
      drafts.write(directory / file.name, file.text);
    }
  }
  // First, so that no failure leaves old objects beside a new header.
  for (const std::string& product : product_names(name)) remove_stale(directory / product);
  drafts.publish();
  for (const std::string& old : known) {
    if (std::ranges::count(files, old, &field::SourceFile::name) == 0 &&
        !generated_text(directory / old, name).empty())
      remove_stale(directory / old);
  }
}

}  // namespace zeroword::package

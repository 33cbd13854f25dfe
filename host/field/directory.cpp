#include "host/field/directory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "host/base/errors.hpp"

namespace zeroword::field {
namespace {

namespace fs = std::filesystem;

bool is_generated(const fs::path& file, const std::string& name) {
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(file, ignored))) return false;
  std::string start(128, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start.substr(0, start.find('\n')).find(origin_mark(name)) != std::string::npos;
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

void require_room(const fs::path& directory, const Plan& plan) {
  require_room(directory, plan.name, file_names(plan));
}

void require_room(const fs::path& directory, const std::string& name, std::span<const std::string> files) {
  std::error_code error;
  if (directory.empty() || (fs::exists(directory, error) && !fs::is_directory(directory, error)))
    throw InputError(fmt::format("'{}' is not a directory", directory.string()));
  for (const std::string& file : files) {
    const fs::path place = directory / file;
    if (!fs::exists(fs::symlink_status(place, error)) || is_generated(place, name)) continue;
    throw InputError(
        fmt::format("{} exists and was not generated for the field {}: choose another --out, or add --force",
                    place.string(), name));
  }
}

void write_library(const fs::path& directory, const std::string& name, std::span<const SourceFile> files) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) throw Error(fmt::format("cannot create {}: {}", directory.string(), error.message()));

  Drafts drafts;
  for (const SourceFile& file : files) drafts.write(directory / file.name, file.text);
  drafts.publish();
  // The kernels of another target may be in another language.
  for (const std::string& old : {name + "_kernels.c", name + "_kernels.S"}) {
    if (std::ranges::count(files, old, &SourceFile::name) == 0 && is_generated(directory / old, name))
      fs::remove(directory / old, error);
  }
}

}  // namespace zeroword::field

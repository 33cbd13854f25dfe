#include "host/kernels/load/cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <tuple>
#include <utility>

#include "host/base/paths.hpp"
#include "host/kernels/load/digest.hpp"

namespace zeroword::kernels {
namespace {

namespace fs = std::filesystem;

// Part of every key, so a new format never reads the files of an old one.
constexpr std::string_view kCacheFormat = "zeroword kernel cache 1\n";
constexpr std::string_view kWorkshopPrefix = "build-";

Error cannot_write(const fs::path& path, const std::string& cause) {
  return Error(fmt::format("cannot write to the kernel cache ({}): {}", path.string(), cause));
}

std::string read_bytes(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void append_bytes(const fs::path& file, const std::string& bytes) {
  std::ofstream stream(file, std::ios::binary | std::ios::app);
  stream << bytes;
  stream.close();
  if (!stream) throw cannot_write(file, std::strerror(errno));
}

// It covers the name too, so one kernel's file cannot pass for another's.
std::string seal(const fs::path& file, std::string_view object) {
  return digest(file.filename().string().append(object));
}

bool is_intact(const fs::path& file) {
  constexpr std::size_t kSealSize = 64;
  const std::string bytes = read_bytes(file);
  return bytes.size() > kSealSize &&
         bytes.ends_with(seal(file, std::string_view(bytes).substr(0, bytes.size() - kSealSize)));
}

// A directory for one build.
class Workshop {
 public:
  explicit Workshop(const fs::path& parent) {
    std::error_code error;
    fs::create_directories(parent, error);
    if (error) throw cannot_write(parent, error.message());
    std::string name = (parent / kWorkshopPrefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw cannot_write(parent, std::strerror(errno));
    path_ = name;
  }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

KernelCache::KernelCache() : KernelCache(data_directory() / "kernels", Compiler::find()) {}

KernelCache::KernelCache(fs::path directory, Compiler compiler)
    : directory_(std::move(directory)), compiler_(std::move(compiler)) {}

void KernelCache::build(const std::string& source, Language language, const fs::path& file) const {
  const Workshop workshop(directory_);
  const fs::path text = workshop.path() / "kernel";
  const fs::path object = workshop.path() / "kernel.so";
  append_bytes(text, source);
  compiler_.compile(language, text, object);
  append_bytes(object, seal(file, read_bytes(object)));
  std::error_code error;
  fs::rename(object, file, error);
  if (error) throw cannot_write(file, error.message());
}

Library KernelCache::load(const std::string& source, Language language) const {
  const fs::path file =
      directory_ /
      (digest(fmt::format("{}{}\n{}", kCacheFormat, compiler_.identity(language), source)) + ".so");
  // Marked as used first, so that another process does not trim it between the check and the load.
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  if (!is_intact(file)) build(source, language, file);
  return Library(file);
}

void KernelCache::trim(std::uintmax_t max_bytes) const {
  const auto now = fs::file_time_type::clock::now();
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator entry(directory_, error), end; entry != end; entry.increment(error)) {
    const auto used = entry->last_write_time(error);
    if (error) continue;
    if (entry->path().filename().string().starts_with(kWorkshopPrefix)) {
      if (now - used > std::chrono::hours(24)) fs::remove_all(entry->path(), error);
    } else if (const std::uintmax_t size = entry->file_size(error); !error) {
      files.emplace_back(used, size, entry->path());
    }
  }
  std::sort(files.rbegin(), files.rend());
  std::uintmax_t total = 0;
  for (const auto& [used, size, path] : files) {
    total += size;
    if (total > max_bytes && now - used > std::chrono::minutes(1)) fs::remove(path, error);
  }
}

}  // namespace zeroword::kernels

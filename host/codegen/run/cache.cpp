#include "host/codegen/run/cache.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <tuple>
#include <utility>

#include "host/base/paths.hpp"
#include "host/base/process.hpp"
#include "host/base/range.hpp"

namespace zeroword::codegen {
namespace {

namespace fs = std::filesystem;

// Part of every key, so a new format never reads the files of an old one.
constexpr std::string_view kCacheFormat = "zeroword kernel cache 1\n";
constexpr std::string_view kBuildPrefix = "build-";

Error cannot_write(const fs::path& path, const std::string& cause) {
  return Error(fmt::format(
      "cannot write to the kernel cache ({}): {}; set ZEROWORD_HOME to a folder that you can write to",
      path.string(), cause));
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

// Files in use this minute stay, since a process may be about to load them.
void trim_directory(const fs::path& directory, std::uintmax_t max_bytes) {
  const auto now = fs::file_time_type::clock::now();
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; entry != end; entry.increment(error)) {
    const auto used = entry->last_write_time(error);
    if (error) continue;
    if (entry->path().filename().string().starts_with(kBuildPrefix)) {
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

std::uintmax_t cache_limit() {
  const std::string given = environment("ZEROWORD_CACHE_MB");
  return (given.empty() ? 256 : parse_whole_number(given, "ZEROWORD_CACHE_MB", {1, 1 << 20})) << 20;
}

// A trim reads the whole directory, so it follows a process's first file, and then each 1/64 of the limit.
void note_growth(const fs::path& file) {
  static std::atomic<std::intmax_t> until_trim = 0;
  const std::uintmax_t limit = cache_limit();
  std::error_code error;
  const auto size = static_cast<std::intmax_t>(fs::file_size(file, error));
  if (until_trim.fetch_sub(size) > size) return;
  until_trim = static_cast<std::intmax_t>(limit / 64);
  trim_directory(file.parent_path(), limit - limit / 64);
}

// The files are run, so whoever can write one can act as this user.
void make_private(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory.parent_path(), error);
  struct stat status{};
  if ((mkdir(directory.c_str(), 0700) != 0 && errno != EEXIST) || stat(directory.c_str(), &status) != 0) {
    throw cannot_write(directory, std::strerror(errno));
  }
  if (status.st_uid != geteuid()) {
    throw Error(
        fmt::format("the kernel cache {} belongs to another user; set ZEROWORD_HOME to a folder of yours",
                    directory.string()));
  }
  if ((status.st_mode & 077) != 0 && chmod(directory.c_str(), 0700) != 0) {
    throw cannot_write(directory, std::strerror(errno));
  }
  const fs::path parent = directory / "..";
  if (stat(parent.c_str(), &status) == 0 && (status.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH) {
    throw Error(
        fmt::format("anyone could replace the kernel cache {}: run chmod o-w on the folder that holds it",
                    directory.string()));
  }
}

// False for what another user left or could have changed while the directory was open to them.
bool is_ours_alone(const fs::path& file) {
  struct stat status{};
  return lstat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & 022) == 0;
}

void publish(const fs::path& made, const fs::path& file) {
  std::error_code error;
  fs::permissions(made, fs::perms::owner_read | fs::perms::owner_write, error);
  if (!error) fs::rename(made, file, error);
  if (error) throw cannot_write(file, error.message());
  note_growth(file);
}

}  // namespace

BuildFolder::BuildFolder(const fs::path& cache) {
  make_private(cache);
  std::string name = (cache / kBuildPrefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw cannot_write(cache, std::strerror(errno));
  path_ = name;
}

BuildFolder::~BuildFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path BuildFolder::write(const std::string& name, const Source& source) const {
  // GCC copies a file's name into the assembly around each `asm`, where a quotation mark would break it.
  append_bytes(path_ / name, (source.language == Language::kC ? "#line 1 \"kernel.c\"\n" : "") + source.text);
  return path_ / name;
}

KernelCache::KernelCache() : KernelCache(data_directory() / "kernels", Compiler::find()) {}

KernelCache::KernelCache(fs::path directory, Compiler compiler)
    : directory_(std::move(directory)), compiler_(std::move(compiler)) {}

void KernelCache::build(std::span<const Source> sources, Product product, const fs::path& file) const {
  const BuildFolder folder(directory_);
  std::vector<fs::path> texts;
  for (const Source& source : sources)
    texts.push_back(folder.write(fmt::format("kernel{}", texts.size()), source));
  const fs::path object = folder.path() / "kernel.so";
  compiler_.compile(sources, texts, product, object);
  append_bytes(object, seal(file, read_bytes(object)));
  publish(object, file);
}

fs::path KernelCache::file(std::span<const Source> sources, Product product) const {
  std::vector<Source> whole;
  for (const Source& source : sources) whole.push_back(compiler_.completed(source));
  fs::path file =
      directory_ / (digest(std::string(kCacheFormat) + compiler_.identity(whole, product)) + ".so");
  make_private(directory_);
  // Marked as used first, so that another process does not trim it between the check and the load.
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  if (!is_ours_alone(file) || !is_intact(file)) build(whole, product, file);
  return file;
}

Library KernelCache::load(const std::string& source, Language language) const {
  const Source only{source, language};
  return Library(file({&only, 1}));
}

void KernelCache::trim(std::uintmax_t max_bytes) const { trim_directory(directory_, max_bytes); }

std::string cached_bytes(const fs::path& directory, const std::string& key,
                         const std::function<std::string()>& make) {
  const fs::path file = directory / (digest(std::string(kCacheFormat) + key) + ".bin");
  make_private(directory);
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  const std::string kept = is_ours_alone(file) ? read_bytes(file) : "";
  std::string bytes = kept.substr(0, kept.size() - seal(file, "").size());
  if (kept == bytes + seal(file, bytes)) return bytes;
  bytes = make();
  const BuildFolder folder(directory);
  append_bytes(folder.path() / "bytes", bytes + seal(file, bytes));
  publish(folder.path() / "bytes", file);
  return bytes;
}

std::string digest(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), sum.data()) == nullptr) {
    throw Error("OpenSSL cannot compute SHA-256");
  }
  std::string text;
  for (const unsigned char byte : sum) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace zeroword::codegen

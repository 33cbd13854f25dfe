#include "server/guard/log.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <mutex>
#include <nlohmann/json.hpp>

#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"

namespace zeroword::guard {
namespace {

constexpr std::array<std::string_view, 5> kLevelNames{"debug", "info", "warning", "error", "off"};

// Short enough that a line with three callers' texts fits PIPE_BUF, and so is written whole without waiting.
std::string json_value(const std::string& text) {
  constexpr std::size_t kLongest = 1000;
  for (std::size_t kept = kLongest;; kept /= 2) {
    std::string quoted =
        nlohmann::json(text.substr(0, kept)).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    if (quoted.size() <= kLongest) return quoted;
  }
}
std::string json_value(std::int64_t number) { return std::to_string(number); }
std::string json_value(double number) { return fmt::format("{:.3f}", number); }

// RFC 3339.
std::string timestamp() {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  std::tm parts{};
  gmtime_r(&now.tv_sec, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", &parts);
  return fmt::format("{}.{:03}Z", text.data(), now.tv_nsec / 1'000'000);
}

void finish_line(std::string line) {
  constexpr int kPatienceMilliseconds = 200;
  static std::mutex mutex;
  static std::int64_t dropped = 0;
  const std::scoped_lock lock(mutex);
  line += dropped > 0 ? fmt::format(",\"dropped_lines\":{}}}\n", dropped) : "}\n";
  pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT};
  const bool written = poll(&stream, 1, dropped > 0 ? 0 : kPatienceMilliseconds) == 1 &&
                       ::write(STDERR_FILENO, line.data(), line.size()) > 0;
  dropped = written ? 0 : dropped + 1;
}

}  // namespace

LogLevel parse_log_level(std::string_view name) {
  for (std::size_t i = 0; i < kLevelNames.size(); ++i) {
    if (kLevelNames[i] == name) return static_cast<LogLevel>(i);
  }
  throw InputError(
      fmt::format("--log-level: '{}' is not debug, info, warning, error or off", excerpt_of(name)));
}

void Log::write(LogLevel level, std::string_view event, const Fields& fields) const {
  if (level < least_) return;
  std::string line = fmt::format(R"({{"time":"{}","level":"{}","event":"{}")", timestamp(),
                                 kLevelNames.at(static_cast<std::size_t>(level)), event);
  for (const auto& [name, value] : fields) {
    line += fmt::format(R"(,"{}":{})", name, std::visit([](const auto& v) { return json_value(v); }, value));
  }
  finish_line(std::move(line));
}

}  // namespace zeroword::guard

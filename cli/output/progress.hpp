// Progress on stderr: a bar on a terminal, and elsewhere a plain line now and then.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace zeroword::cli {

struct Status {
  std::optional<double> fraction;  // absent where the work has no end
  std::optional<double> seconds_left;
  std::vector<std::string> details;  // the most important first: a narrow terminal drops the last
};

// At most `width` - 1 columns, so that it never wraps; a `width` of 0 gives all of it, without a bar.
std::string status_line(const Status& status, int width);

class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(const Status& status);
  // Takes the bar off the screen, to make way for other text.
  void clear();

 private:
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
  std::chrono::seconds pause_{5};
  bool drawn_ = false;
};

}  // namespace zeroword::cli

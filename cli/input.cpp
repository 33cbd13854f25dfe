#include "cli/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "cli/output/terminal.hpp"
#include "host/base/errors.hpp"

namespace zeroword::cli {

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : "'" + printable(path) + "'"), buffer_(256 << 10, '\0') {
  file_ = Descriptor(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file_.valid()) fail();
  // A pipe gives no more at a time than it holds. This fails, harmlessly, for anything else.
  fcntl(file_.get(), F_SETPIPE_SZ, static_cast<int>(buffer_.size()));
  alarm_ = Descriptor(eventfd(0, EFD_CLOEXEC));
  if (!alarm_.valid()) fail();
}

std::string_view Input::read(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [&] { eventfd_write(alarm_.get(), 1); });
  while (true) {
    std::array<pollfd, 2> watched = {{{file_.get(), POLLIN, 0}, {alarm_.get(), POLLIN, 0}}};
    const int ready = poll(watched.data(), watched.size(), -1);
    if (stop.stop_requested()) throw Interrupted();
    const ssize_t count = ready < 0 ? -1 : ::read(file_.get(), buffer_.data(), buffer_.size());
    if (count >= 0) return {buffer_.data(), static_cast<std::size_t>(count)};
    if (errno != EINTR && errno != EAGAIN) fail();
  }
}

void Input::fail() const { throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno))); }

}  // namespace zeroword::cli

// A file or standard input, read as its bytes arrive.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "host/base/descriptor.hpp"

namespace zeroword::cli {

class Input {
 public:
  // "-" is standard input. Throws InputError.
  explicit Input(const std::string& path);

  // Waits for some bytes, which last until the next call; none at the end. Throws InputError or Interrupted.
  std::string_view read(const std::stop_token& stop);

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  Descriptor file_;
  Descriptor alarm_;
  std::string buffer_;
};

}  // namespace zeroword::cli

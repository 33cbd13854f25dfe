// --spec FILE: the flags of `search`, from TOML.
#pragma once

#include <map>
#include <string>

#include "cli/options.hpp"

namespace zeroword::cli {

class SpecFile {
 public:
  // Adds the file's settings to `arguments`, where those lack them. A switch becomes "true" or "false".
  // Throws an InputError that names the line.
  SpecFile(const std::string& path, Arguments& arguments);

  // The message of an error, with the line of the first flag in it that came from the file.
  std::string with_line(const std::string& message) const;

 private:
  std::string name_;
  std::map<std::string, std::size_t> lines_;
};

}  // namespace zeroword::cli

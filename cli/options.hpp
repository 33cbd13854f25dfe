// How a command declares its flags. CLI11 takes long to compile, so options.cpp alone includes it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/base/range.hpp"

namespace zeroword::cli {

// What the user gave, by flag name without the dashes.
struct Arguments {
  std::map<std::string, std::string> flags;
  std::vector<std::string> operands;
  std::vector<std::string> passed_on;  // see Operands

  bool has(const std::string& flag) const { return flags.contains(flag); }
  std::string text(const std::string& flag, const std::string& otherwise = "") const;
  // These throw an InputError that names the flag.
  std::optional<std::int64_t> number(const std::string& flag, Range allowed) const;
  std::optional<double> seconds(const std::string& flag) const;   // above 0
  std::vector<std::string> names(const std::string& flag) const;  // separated by commas
  void forbid_together(const std::string& flag, const std::vector<std::string>& others) const;
};

struct Option {
  std::string name;
  std::string value;  // what the help calls it; empty for a flag that takes none
  std::string help;
  bool repeats = false;  // commas then join its values
};

struct Operands {
  std::string usage;  // "PRIME..."
  std::size_t least = 0;
  std::size_t most = 0;
  std::string passed_on;  // "OPTION...", where the words after "--" are for another program, and no operands
};

struct Command {
  std::string name;
  std::string summary;
  Operands operands;
  std::vector<Option> options;  // those of the program itself are accepted by every command
  std::string notes;            // below the flags in --help
  int (*run)(const Arguments&) = nullptr;
  std::vector<Command> commands;
  std::vector<std::string> takes_several;  // the program's own flags that may repeat for this command
};

// `path`, and what may follow it: "zeroword show PRIME [FLAGS]".
std::string usage_line(const std::string& path, const Command& command);

// Runs the command that the words name, or prints help or the version, and gives the exit status.
// Throws InputError for bad usage.
int dispatch(const Command& program, const std::string& version, int count, const char* const* words);

}  // namespace zeroword::cli

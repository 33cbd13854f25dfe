#include "cli/options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "cli/output/terminal.hpp"
#include "host/base/errors.hpp"
#include "host/base/unicode.hpp"

namespace zeroword::cli {
namespace {

// Operands are collected as CLI11's leftovers, because its own positionals would split "[1, 2]", which
// is a notation for a prime, at the comma. So it cannot write the usage line.
class HelpLayout : public CLI::Formatter {
 public:
  explicit HelpLayout(std::string usage) : usage_(std::move(usage)) { column_width(26); }
  std::string make_usage(const CLI::App*, std::string) const override { return "\nUsage: " + usage_ + "\n"; }

 private:
  std::string usage_;
};

void declare_options(CLI::App& app, const std::vector<Option>& options, const std::string& group,
                     Arguments& arguments) {
  for (const Option& option : options) {
    std::map<std::string, std::string>& flags = arguments.flags;
    const std::string& name = option.name;
    if (option.value.empty()) {
      app.add_flag_callback(
             "--" + name, [&flags, &name] { flags[name]; }, option.help)
          ->disable_flag_override()
          ->group(group);
    } else {
      const auto keep = [&flags, &option](const std::string& value) {
        // A flag of the program may stand both before and after the command.
        const auto [kept, is_first] = flags.emplace(option.name, value);
        if (is_first) return;
        if (option.repeats) {
          kept->second += (kept->second.empty() ? "" : ",") + value;
        } else if (kept->second != value) {
          // The values are not quoted, since a URL may hold a password.
          throw CLI::ValidationError(
              fmt::format("--{} is given twice, with different values; give it once", option.name));
        }
      };
      app.add_option_function<std::string>("--" + name, keep, option.help)
          ->type_name(option.value)
          ->group(group)
          ->trigger_on_parse();
    }
  }
}

void declare(CLI::App& app, const std::string& path, const Command& command, const Command& program,
             Arguments& arguments) {
  app.formatter(std::make_shared<HelpLayout>(usage_line(path, command)));
  app.allow_extras()->require_subcommand(0, 1)->group("Commands")->footer(command.notes);
  if (&command != &program) declare_options(app, command.options, "Flags", arguments);
  app.set_help_flag("-h,--help", "print this help")->group("Flags of every command");
  declare_options(app, program.options, "Flags of every command", arguments);
  for (const Command& inner : command.commands) {
    declare(*app.add_subcommand(inner.name, inner.summary), path + " " + inner.name, inner, program,
            arguments);
  }
}

[[noreturn]] void refuse_usage(const std::string& path, const std::string& cause) {
  throw InputError(fmt::format("{}; see '{} --help'", printable(cause), path));
}

std::vector<std::string> operands_among(const std::vector<std::string>& leftovers, const std::string& path) {
  std::vector<std::string> operands;
  for (const std::string& word : leftovers) {
    if (word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9')) {
      // What follows '=' may be a password in a URL.
      refuse_usage(path, fmt::format("unknown flag {}", excerpt_of(word.substr(0, word.find('=')))));
    } else {
      operands.push_back(word);
    }
  }
  return operands;
}

void check_operands(const Command& command, const std::vector<std::string>& given, const std::string& path) {
  if (command.run == nullptr) {
    std::string names;
    for (const Command& inner : command.commands) names += (names.empty() ? "" : ", ") + inner.name;
    const std::string cause =
        given.empty() ? "a command is missing" : fmt::format("unknown command '{}'", excerpt_of(given[0]));
    refuse_usage(path, fmt::format("{} (one of {})", cause, names));
  }
  if (given.size() < command.operands.least) refuse_usage(path, command.operands.usage + " is missing");
  if (given.size() > command.operands.most) {
    refuse_usage(path, fmt::format("unexpected argument '{}' (a value with blanks needs quotes)",
                                   excerpt_of(given[command.operands.most])));
  }
}

void check_repeats(const Command& program, const Command& command, const Arguments& arguments,
                   const std::string& path) {
  for (const Option& option : program.options) {
    const auto takes_several = [&](const Command& one) {
      return std::ranges::count(one.takes_several, option.name) > 0;
    };
    if (!option.repeats || takes_several(command) ||
        arguments.text(option.name).find(',') == std::string::npos)
      continue;
    std::string others;
    for (const Command& other : program.commands) {
      if (takes_several(other)) others += fmt::format("; `{}` takes several", other.name);
    }
    refuse_usage(path, fmt::format("this command takes one --{}{}", option.name, others));
  }
}

}  // namespace

std::string Arguments::text(const std::string& flag, const std::string& otherwise) const {
  return has(flag) ? flags.at(flag) : otherwise;
}

std::optional<std::int64_t> Arguments::number(const std::string& flag, Range allowed) const {
  if (!has(flag)) return std::nullopt;
  return parse_whole_number(text(flag), "--" + flag, allowed);
}

std::optional<double> Arguments::seconds(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  const std::string given = text(flag);
  double value = 0;
  const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
  if (error != std::errc() || end != given.data() + given.size() || !std::isfinite(value) || value <= 0)
    throw InputError(fmt::format("--{}: '{}' is not a number of seconds above 0", flag, excerpt_of(given)));
  return value;
}

std::vector<std::string> Arguments::names(const std::string& flag) const {
  if (!has(flag)) return {};
  std::vector<std::string> names = CLI::detail::split(text(flag), ',');
  for (std::string& name : names) {
    if (CLI::detail::trim(name).empty())
      throw InputError(fmt::format("--{}: a name in the list is empty", flag));
  }
  return names;
}

void Arguments::forbid_together(const std::string& flag, const std::vector<std::string>& others) const {
  for (const std::string& other : others) {
    if (has(flag) && has(other)) throw InputError(fmt::format("--{} cannot be used with --{}", flag, other));
  }
}

std::string usage_line(const std::string& path, const Command& command) {
  const std::string operands = command.commands.empty() ? command.operands.usage : "COMMAND";
  const std::string tail =
      command.operands.passed_on.empty() ? "" : " [-- " + command.operands.passed_on + "]";
  return path + (operands.empty() ? "" : " " + operands) + " [FLAGS]" + tail;
}

int dispatch(const Command& program, const std::string& version, int count, const char* const* words) {
  Arguments arguments;
  CLI::App app(program.summary, program.name);
  declare(app, program.name, program, program, arguments);
  app.set_version_flag("--version", version, "print the version")->group("Flags");

  // CLI11 would go on reading flags after a subcommand's "--".
  const char* const* const end = words + count;
  const char* const* const dashes = std::find(words, end, std::string_view("--"));
  std::string mistake;
  try {
    app.parse(static_cast<int>(dashes - words), words);
  } catch (const CLI::CallForVersion&) {
    print(fmt::format("{} {}\n", program.name, version));
    return 0;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return 0;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view what = error.what();
    const std::string_view flag =
        what.substr(0, what.find_first_of(": ")).substr(what.starts_with("--") ? 2 : 0);
    mistake = fmt::format("--{} {}", flag, what.ends_with("missing") ? "needs a value" : "takes no value");
  } catch (const CLI::ParseError& error) {
    mistake = error.what();
  }

  const Command* command = &program;
  std::string path = program.name;
  for (const CLI::App* level = &app; !level->get_subcommands().empty();) {
    level = level->get_subcommands().front();
    path += " " + level->get_name();
    command = &*std::find_if(command->commands.begin(), command->commands.end(),
                             [&](const Command& inner) { return inner.name == level->get_name(); });
  }
  if (!mistake.empty()) refuse_usage(path, mistake);
  arguments.operands = operands_among(app.remaining(true), path);
  auto& rest = command->operands.passed_on.empty() ? arguments.operands : arguments.passed_on;
  if (dashes != end) rest.insert(rest.end(), dashes + 1, end);
  check_operands(*command, arguments.operands, path);
  check_repeats(program, *command, arguments, path);
  return command->run(arguments);
}

}  // namespace zeroword::cli

// The help of every command, as roff for `man`.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "cli/manual/manual.hpp"
#include "host/number/text.hpp"

namespace zeroword::cli {
namespace {

// One line of text that roff prints as it is, so that commands can be copied from the page.
std::string roff_text(std::string_view text) {
  return (text.starts_with('.') ? "\\&" : "") + absl::StrReplaceAll(std::string(text), {{"\\", "\\e"},
                                                                                        {"-", "\\-"},
                                                                                        {"'", "\\(aq"},
                                                                                        {"\"", "\\(dq"},
                                                                                        {"`", "\\(ga"},
                                                                                        {"^", "\\(ha"},
                                                                                        {"~", "\\(ti"},
                                                                                        {"\n", " "}});
}

std::string roff_flags(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    const std::string value = option.value.empty() ? "" : " \\fI" + roff_text(option.value) + "\\fR";
    text +=
        fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff_text("--" + option.name), value, roff_text(option.help));
  }
  return text;
}

std::string roff_definitions(std::span<const Definition> definitions) {
  std::string text;
  for (const Definition& one : definitions)
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff_text(one.term), roff_text(one.meaning));
  return text;
}

// Indented lines are examples and tables, which keep their layout; the rest is filled.
std::string roff_notes(std::string_view notes) {
  std::string text = notes.empty() ? "" : ".PP\n";
  for (const std::string_view line : split_at(notes, "\n")) {
    if (line.starts_with(' ')) {
      text += ".nf\n" + roff_text(line) + "\n.fi\n";
    } else if (!notes.empty()) {
      text += line.empty() ? ".PP\n" : roff_text(line) + "\n";
    }
  }
  return text;
}

std::string roff_commands(const Command& parent, const std::string& path) {
  std::string text;
  for (const Command& command : parent.commands) {
    const std::string name = path + " " + command.name;
    const std::string operands = command.commands.empty() ? command.operands.usage : "COMMAND";
    text += fmt::format(".SS \"{}\"\n{}.\n", roff_text(operands.empty() ? name : name + " " + operands),
                        roff_text(command.summary));
    text += roff_flags(command.options) + roff_notes(command.notes) + roff_commands(command, name);
  }
  return text;
}

constexpr const char* kPage = R"(.TH ZEROWORD 1 "" "zeroword {version}" "User Commands"
.nh
.ad l
.SH NAME
zeroword \- find primes with fast Montgomery reduction, and generate kernels for them
.SH SYNOPSIS
.B zeroword
.I COMMAND
.RI [ FLAGS ]
.SH DESCRIPTION
{summary}
Results go to standard output; progress and errors go to standard error.
A \fIPRIME\fR is an expression such as 2\(ha372*3\(ha239\-1, or a published name such as p751.
{notes}.SH OPTIONS
Every command takes these flags.
{flags}.SH COMMANDS
{commands}.SH EXIT STATUS
{statuses}.SH ENVIRONMENT
{variables}.SH SEE ALSO
The full manual is in
.I share/doc/zeroword
under the prefix of the installation.
)";

}  // namespace

std::string man_page(const Command& program) {
  return fmt::format(
      kPage, fmt::arg("version", ZEROWORD_VERSION), fmt::arg("summary", roff_text(program.summary)),
      fmt::arg("notes", roff_notes(program.notes)), fmt::arg("flags", roff_flags(common_flags(program))),
      fmt::arg("commands", roff_commands(program, program.name)),
      fmt::arg("statuses", roff_definitions(exit_statuses())),
      fmt::arg("variables", roff_definitions(environment_variables())));
}

}  // namespace zeroword::cli

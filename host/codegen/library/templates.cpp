#include "host/codegen/library/templates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "host/base/errors.hpp"

namespace zeroword::field {
namespace {

std::string_view template_text(std::string_view file) {
  static const std::map<std::string_view, std::string_view> texts{
#include "templates.inc"
  };
  return texts.at(file);
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string in_capitals(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(c));
  return text;
}

std::string renamed(std::string_view word, const std::string& name) {
  if (word == "libfp") return "lib" + name;
  // A degree may follow, as in fp2_mul and FP12_BYTES.
  const std::size_t after_degree = word.find_first_not_of("0123456789", 2);
  const bool is_prefixed = after_degree != std::string_view::npos && word[after_degree] == '_';
  if (word == "fp" || (is_prefixed && word.starts_with("fp"))) return name + std::string(word.substr(2));
  if (is_prefixed && word.starts_with("FP")) return in_capitals(name).append(word.substr(2));
  return std::string(word);
}

}  // namespace

bool is_in_identifier(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

std::string fill_template(std::string_view file, const std::string& name, const Values& values) {
  return fill_text(template_text(file), name, values);
}

std::string fill_text(std::string_view text, const std::string& name, const Values& values) {
  std::string filled;
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_marked = rest.size() > 1 && rest[0] == '@' && rest[1] >= 'A' && rest[1] <= 'Z';
    const std::string_view tail = rest.substr(is_marked ? 1 : 0);
    const std::string_view word(tail.begin(), std::find_if_not(tail.begin(), tail.end(), is_in_identifier));
    if (word.empty()) {
      filled += rest.front();
      rest.remove_prefix(1);
    } else if (is_marked) {
      const auto value = values.find(word);
      if (value == values.end()) throw Error(fmt::format("a template lacks a value for {}", word));
      filled += value->second;
      rest.remove_prefix(word.size() + 2);
    } else {
      filled += renamed(word, name);
      rest.remove_prefix(word.size());
    }
  }
  return filled;
}

void require_name(const std::string& name) {
  constexpr std::size_t kLongest = 32;
  if (name.empty() || name.size() > kLongest || !is_letter(name.front()) || name.ends_with('_') ||
      name.find("__") != std::string::npos || !std::all_of(name.begin(), name.end(), is_in_identifier)) {
    throw InputError(
        fmt::format("a name is a letter and then letters and digits, with single underscores between them, "
                    "and at most {} in all",
                    kLongest));
  }
  // NAME_t, NAME2_t, NAME_mask, NAME.h or libNAME.a would hide one of the system's.
  static const std::set<std::string_view> taken{
      "assert",   "c",       "char16",    "char3",    "char32",  "clock",   "cpuid",   "ctype",  "dev",
      "div",      "errno",   "fd",        "float",    "double",  "fpos",    "gid",     "id",     "int3",
      "int8",     "int16",   "int32",     "int64",    "intmax",  "intptr",  "key",     "limits", "locale",
      "m",        "math",    "max_align", "mode",     "off",     "pid",     "ptrdiff", "signal", "size",
      "ssize",    "stddef",  "stdint",    "stdio",    "stdlib",  "string",  "strings", "time",   "uid",
      "uint3",    "uint8",   "uint16",    "uint32",   "uint64",  "uintmax", "uintptr", "wchar",  "wint",
      "features", "clockid", "timer",     "useconds", "socklen", "unistd",  "auxv"};
  if (taken.contains(name) || name.starts_with("int_") || name.starts_with("uint_"))
    throw InputError(fmt::format("the name {} clashes with a type or a file of the C library", name));
}

}  // namespace zeroword::field

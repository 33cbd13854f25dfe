// The files of templates/, which are part of the program. They are C for a field called fp, with a @WORD@
// wherever a value goes.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace zeroword::field {

using Values = std::map<std::string, std::string, std::less<>>;

// The template with `name` in place of fp (and in capitals, of FP) and with its values, which stay as they
// are.
std::string fill_template(std::string_view file, const std::string& name, const Values& values);
// The same for a template from elsewhere.
std::string fill_text(std::string_view text, const std::string& name, const Values& values);

// An ASCII letter or digit, or an underscore.
bool is_in_identifier(char c);

// What --name takes. Throws InputError, with the cause.
void require_name(const std::string& name);

}  // namespace zeroword::field

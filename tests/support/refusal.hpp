#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "host/base/errors.hpp"

namespace zeroword::test {

inline testing::AssertionResult mentions(std::string_view text, std::string_view words) {
  if (text.find(words) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << text << "' does not mention '" << words << "'";
}

// Whether the action throws an InputError that mentions the cause.
testing::AssertionResult is_refused(const auto& action, std::string_view cause) {
  try {
    action();
  } catch (const InputError& error) {
    return mentions(error.what(), cause);
  }
  return testing::AssertionFailure() << "the input was accepted";
}

}  // namespace zeroword::test

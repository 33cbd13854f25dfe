// What the public interface's source files share. Internal types end here.
#pragma once

#include "host/api/zeroword.hpp"
#include "host/base/errors.hpp"
#include "host/number/form.hpp"

namespace zeroword::api {

// Runs `work`, and throws the public error for each internal one.
template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const zeroword::InputError& error) {
    throw InputError(error.what());
  } catch (const zeroword::Error& error) {
    throw Error(error.what());
  }
}

Number public_number(const Form& form, int word);

}  // namespace zeroword::api

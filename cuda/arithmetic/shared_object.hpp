// A library of NVIDIA's, found at run time. It stays loaded, because it starts threads of its own.
#pragma once

#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <string>
#include <vector>

#include "host/base/errors.hpp"

namespace zeroword::cuda {

class SharedObject {
 public:
  // The file that the environment variable names, or else the first of `files` that loads. Throws Error.
  SharedObject(const char* variable, const std::vector<std::string>& files, const std::string& if_absent) {
    const char* chosen = std::getenv(variable);
    if (chosen != nullptr && *chosen != '\0') {
      if (!load(chosen)) throw Error(std::string(variable) + ": " + dlerror());
      return;
    }
    for (const std::string& file : files) {
      if (load(file)) return;
    }
    throw Error(if_absent);
  }

  template <typename Function>
  void bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, name));
    if (function == nullptr) throw Error(file_ + " is too old: it lacks " + name);
  }

  // The library asks the loader for that file by its name alone, which finds it outside the loader's path
  // only if it is loaded already. Where it does not lie beside the library, the loader's path has to do.
  void load_neighbour(const std::string& name) const {
    std::array<char, PATH_MAX> folder{};
    if (dlinfo(handle_, RTLD_DI_ORIGIN, folder.data()) == 0)
      dlopen((folder.data() + ("/" + name)).c_str(), RTLD_NOW | RTLD_LOCAL);
  }

 private:
  bool load(const std::string& file) {
    file_ = file;
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    return handle_ != nullptr;
  }

  std::string file_;
  void* handle_ = nullptr;
};

}  // namespace zeroword::cuda

// Stands in for NVRTC: it compiles device code for the host. An image is a shared object after its size.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace {

struct Compilation {
  std::string source;
  std::string image;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names
extern "C" {

int nvrtcVersion(int* major, int* minor) { return *major = *minor = 0; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = 1, 0; }
int nvrtcGetSupportedArchs(int* capabilities) { return *capabilities = 90, 0; }

int nvrtcCreateProgram(void** program, const char* source, const char*, int, const char* const*,
                       const char* const*) {
  *program = new Compilation{source};
  return 0;
}

int nvrtcDestroyProgram(void** program) {
  delete static_cast<Compilation*>(*program);
  return 0;
}

int nvrtcCompileProgram(void* program, int, const char* const*) {
  Compilation& compilation = *static_cast<Compilation*>(program);
  std::string object = "/tmp/zeroword-emulated-XXXXXX";
  close(mkstemp(object.data()));
  // -ftoplevel-reorder drops the functions that nothing calls.
  const std::string command =
      "'" ZEROWORD_CXX
      "' -x c++ -std=c++17 -O0 -ftoplevel-reorder -w -shared -fPIC -include '" ZEROWORD_DEVICE_HEADER
      "' - -o " +
      object;
  std::FILE* compiler = popen(command.c_str(), "w");  // NOLINT(bugprone-command-processor)
  if (compiler == nullptr) return 1;
  std::fputs(compilation.source.c_str(), compiler);
  const int status = pclose(compiler);
  std::ostringstream bytes;
  bytes << std::ifstream(object, std::ios::binary).rdbuf();
  std::filesystem::remove(object);
  compilation.image = std::to_string(bytes.str().size()) + " " + bytes.str();
  return status;
}

int nvrtcGetProgramLogSize(void*, std::size_t* size) { return *size = 0, 0; }
int nvrtcGetCUBINSize(void* program, std::size_t* size) {
  return *size = static_cast<Compilation*>(program)->image.size(), 0;
}

int nvrtcGetCUBIN(void* program, char* bytes) {
  static_cast<Compilation*>(program)->image.copy(bytes, std::string::npos);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)

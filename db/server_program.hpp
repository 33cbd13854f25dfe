// Runs the programs of PostgreSQL's server: as a user that they accept, which root is not, and in a session
// of their own, out of reach of the terminal's Ctrl-C.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace zeroword {

struct Account {
  uid_t user = 0;
  gid_t group = 0;
};

// The program's name for the directory that it is given. Through a descriptor it needs no right to the
// folders above, and the path of its socket stays short.
inline const std::string inherited_directory = "/proc/self/fd/3";

struct ServerProgram {
  std::vector<std::string> arguments;
  Account account;
  int directory = -1;  // becomes inherited_directory
  int lock = -1;       // stays open, and so stays locked, in the program and in all its children
  int log = -1;        // takes stdout and stderr

  bool run() const;     // waits for it; true where it succeeded
  void detach() const;  // leaves it running, as no child of ours
};

}  // namespace zeroword

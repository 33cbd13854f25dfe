#pragma once

namespace zeroword {

// FLINT keeps freed integers in a pool for each thread, which is lost unless the thread hands it back. One of
// these goes at the top of every thread that computes and then ends.
struct FlintScope {
  ~FlintScope();
};

}  // namespace zeroword

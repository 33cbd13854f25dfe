// The inner loops as the CPU engine calls them: inner_loop.cpp is compiled once for each instruction set.
#pragma once

#include "host/search/exhaustive/core/launch.hpp"

namespace zeroword {

class FlagSink {
 public:
  virtual void add(const Origin& origin) = 0;

 protected:
  ~FlagSink() = default;
};

struct InnerLoop {
  int (*width)(EngineKind engine);
  std::uint64_t (*run)(const Launch& launch, const Product* across, int across_count, const Product* each,
                       int each_count, FlagSink& sink);
};

extern const InnerLoop portable_loop, avx2_loop, avx512_loop, neon_loop;

}  // namespace zeroword

// Built for AArch64 and run under qemu by neon_test.cpp: answers calls of the NEON inner loop over its
// standard input and output. Both machines lay the structures out alike.
#include <cstdio>
#include <vector>

#include "host/search/exhaustive/cpu/inner_loop.hpp"

namespace {

struct Collector final : zeroword::FlagSink {
  void add(const zeroword::Origin& origin) override { flags.push_back(origin); }
  std::vector<zeroword::Origin> flags;
};

template <class T>
bool read_items(T* items, std::size_t count) {
  return std::fread(items, sizeof(T), count, stdin) == count;
}

}  // namespace

int main() {
  using zeroword::EngineKind, zeroword::neon_loop;
  const int widths[] = {neon_loop.width(EngineKind::kDirect), neon_loop.width(EngineKind::kSieve)};
  std::fwrite(widths, sizeof widths, 1, stdout);
  zeroword::Launch launch{};
  int counts[3];
  while (std::fflush(stdout) == 0 && read_items(&launch, 1) && read_items(counts, 3)) {
    std::vector<zeroword::Product> products(counts[0] + counts[1]);
    std::vector<zeroword::Step> steps(counts[2]);
    if (!read_items(products.data(), products.size()) || !read_items(steps.data(), steps.size())) return 1;
    launch.steps = steps.data();
    Collector sink;
    const std::uint64_t covered =
        neon_loop.run(launch, products.data(), counts[0], &products[counts[0]], counts[1], sink);
    const std::uint64_t totals[] = {covered, sink.flags.size()};
    std::fwrite(totals, sizeof totals, 1, stdout);
    std::fwrite(sink.flags.data(), sizeof(zeroword::Origin), sink.flags.size(), stdout);
  }
}

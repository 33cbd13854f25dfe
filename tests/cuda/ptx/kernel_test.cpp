// The emulator's own checks. The results of its instructions are tested by the kernels that use them.
#include "tests/cuda/ptx/kernel.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

namespace zeroword::ptx {
namespace {

using testing::HasSubstr;

// A kernel with the address of two words in %rd0.
class Snippet {
 public:
  explicit Snippet(const std::string& code)
      : kernel(R"(.func nothing() { ret; }
                  .entry test(.param .u64 words) {
                    .reg .b64 %rd<2>; .reg .b32 %r<2>; .reg .pred %p;
                    .local .align 4 .b8 depot[8];
                    ld.param.u64 %rd0, [words];)" +
                   code + "ret; }",
               "test") {}

  std::string launch(Grid grid = {1, 1, 1}) {
    void* address = words.data();
    void* arguments = static_cast<void*>(&address);
    return kernel.launch(grid, &arguments, std::array{Region{address, sizeof words}});
  }

  Kernel kernel;
  alignas(8) std::array<std::uint32_t, 2> words{};
};

TEST(Ptx, RunsEveryThreadAndCountsItsInstructions) {
  Snippet loop(R"(mov.u32 %r0, 5;
                  again: atom.global.add.u32 %r1, [%rd0+4], %r0;
                  sub.s32 %r0, %r0, 1;
                  setp.gt.s32 %p, %r0, 0;
                  @%p bra again;)");
  EXPECT_EQ(loop.launch({2, 3, 4}), "");
  EXPECT_EQ(loop.words[1], 24 * 15U);
  EXPECT_EQ(loop.kernel.instructions(), 24 * (2 + 5 * 4 + 1U));
  EXPECT_EQ(loop.launch({0, 1, 1}), "invalid configuration");
}

TEST(Ptx, TrapsOnAWrongAddress) {
  EXPECT_EQ(Snippet("ld.global.v2.u32 {%r0, %r1}, [%rd0+4];").launch(), "misaligned address");
  EXPECT_EQ(Snippet("st.global.u32 [%rd0+8], 1;").launch(), "illegal memory access");
  EXPECT_EQ(Snippet("mov.u64 %rd1, depot; st.local.u32 [%rd1+-4000], 1;").launch(), "illegal memory access");
}

TEST(Ptx, TrapsOnMisuseOfTheCarryFlag) {
  for (const std::string before :
       {"", "sub.cc.u32 %r0, 1, 2;", "add.cc.u32 %r0, 1, 2; call.uni nothing, ();"})
    EXPECT_THAT(Snippet(before + "addc.u32 %r0, 1, 2;").launch(), HasSubstr("carry flag")) << before;
}

TEST(Ptx, RefusesWhatItDoesNotModel) {
  for (const char* code : {"bar.sync 0;", "add.sat.s32 %r0, 1, 2;", ".shared .b8 tile[8];"}) {
    EXPECT_THAT([&] { Snippet{code}; }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("unknown")))
        << code;
  }
}

}  // namespace
}  // namespace zeroword::ptx

#include <unistd.h>

#include <cstdlib>

#include "host/base/paths.hpp"
#include "host/base/process.hpp"
#include "host/base/range.hpp"
#include "tests/support/refusal.hpp"

namespace zeroword {
namespace {

TEST(Range, ReadsListsInTheOrderWritten) {
  EXPECT_EQ(parse_ranges("7, 3..5,-2..0", "--x", {-9, 9}), (std::vector<Range>{{7, 7}, {3, 5}, {-2, 0}}));
  EXPECT_EQ((Range{3, 5}).text(), "3..5");
  EXPECT_EQ((Range{3, 3}).text(), "3");
}

TEST(Range, RefusalsNameTheFlagAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {{"5..3", "--x: the range 5..3 is empty"},
                                                       {"3..", "not a whole number"},
                                                       {"3,,5", "not a whole number"},
                                                       {"3.5", "not a whole number"},
                                                       {"10", "outside the limit"},
                                                       {"99999999999999999999", "limit"}};
  for (const auto& each : cases) {
    EXPECT_TRUE(test::is_refused([&] { parse_ranges(each.first, "--x", {0, 9}); }, each.second))
        << each.first;
  }
}

TEST(Process, GivesTheStatusAndBothStreams) {
  const ProcessResult result = run_process({"sh", "-c", "echo out; echo error >&2; cat; exit 3"});
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.output, "out\nerror\n");
  EXPECT_EQ(run_process({"sh", "-c", "kill -9 $$"}).status, 137);
}

TEST(Process, PassesArgumentsUntouchedAndDrainsLongOutput) {
  EXPECT_EQ(run_process({"printf", "%s", "$HOME; *"}).output, "$HOME; *");
  EXPECT_EQ(run_process({"head", "-c", "1000000", "/dev/zero"}).output.size(), 1000000U);
}

TEST(Process, ReportsAMissingProgram) {
  EXPECT_TRUE(find_program("sh"));
  EXPECT_FALSE(find_program("zeroword-no-such-program"));
  EXPECT_THROW(run_process({"zeroword-no-such-program"}), Error);
}

TEST(Paths, TheDataDirectoryIsCreatedForItsOwnerAlone) {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("zeroword-paths-" + std::to_string(getpid()));
  setenv("ZEROWORD_HOME", (root / "home").c_str(), 1);
  EXPECT_EQ(data_directory(), root / "home");
  EXPECT_EQ(fs::status(root / "home").permissions(), fs::perms::owner_all);
  unsetenv("ZEROWORD_HOME");
  setenv("XDG_DATA_HOME", root.c_str(), 1);
  EXPECT_EQ(data_directory(), root / "zeroword");
  fs::remove_all(root);
}

}  // namespace
}  // namespace zeroword

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/mount.h>

#include <fstream>

#include "tests/db/sample_rows.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword::test {
namespace {

// A small file system on the data directory, which only this process and its children see.
class FullDisk : public testing::Test {
 protected:
  void SetUp() override {
    mounted_ = unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
               mount("none", home.path().c_str(), "tmpfs", 0, "size=96m") == 0;
    if (!mounted_) GTEST_SKIP() << "this user cannot mount a file system";
  }
  void TearDown() override {
    if (!mounted_) return;
    Database(home.address()).stop();
    umount2(home.path().c_str(), MNT_DETACH);
  }

  void fill() const {
    std::ofstream filler(home.path() / "filler");
    for (const std::string block(1 << 16, 'x'); filler << block;) continue;
  }
  void make_room() const { std::filesystem::remove(home.path() / "filler"); }

  TemporaryHome home;

 private:
  bool mounted_ = false;
};

TEST_F(FullDisk, IsNamedAndLosesNothing) {
  Store store(home.address());
  const auto expect_full = [](const std::function<void()>& action) {
    const std::string error = error_of(action);
    EXPECT_NE(error.find("is full"), std::string::npos) << error;
  };
  fill();
  expect_full([&] { store.jobs(); });
  make_room();

  finished_job(store, "before", {sample_hit(Factors::from_text("3"), {1, 2})});
  const JobId id = sample_job(store, "during");
  std::vector<Hit> hits;
  for (int exponent = 1; exponent <= 500; ++exponent) {
    hits.push_back(sample_hit(Factors::from_text("5^" + std::to_string(exponent)), {2}));
  }
  const auto commit = [&] {
    JobSession session(store.database(), id, "sieve", "cpu", std::chrono::milliseconds(0));
    session.commit(claim_shards(session, 1).value(), 10, hits);
  };
  fill();
  expect_full(commit);
  store.database().stop();
  fill();
  expect_full(commit);

  make_room();
  EXPECT_EQ(store.count_primes({}), 2U);
  commit();
  EXPECT_EQ(store.count_primes({}), 502U);
}

}  // namespace
}  // namespace zeroword::test

#include "db/migrations.hpp"

#include <gtest/gtest.h>

#include <future>

#include "host/base/errors.hpp"
#include "tests/db/sample_rows.hpp"
#include "tests/db/test_database.hpp"

namespace zeroword::test {
namespace {

std::vector<std::string_view> released_and(std::string_view next) {
  std::vector<std::string_view> all(released_migrations().begin(), released_migrations().end());
  all.push_back(next);
  return all;
}

TEST(Migrations, RunOnceHoweverManyAskAtOnce) {
  const DatabaseAddress address = fresh_database();
  std::vector<std::future<void>> callers(4);
  for (auto& caller : callers) caller = std::async(std::launch::async, [&] { Database(address).connect(); });
  for (auto& caller : callers) EXPECT_NO_THROW(caller.get());
  EXPECT_EQ(ask(address, "SELECT count(*) FROM zeroword_data.migrations"),
            std::to_string(released_migrations().size()));
}

TEST(Migrations, UpgradeKeepsRowsAndAnOlderReleaseRefusesTheResult) {
  const DatabaseAddress address = fresh_database();
  Store store(address);
  sample_job(store, "kept");
  Connection connection(address.url);

  EXPECT_THROW(migrate(connection, released_and("ALTER TABLE searches ADD note text; SELECT nonsense")),
               Error);
  migrate(connection, released_and("ALTER TABLE searches ADD note text DEFAULT 'new'"));
  EXPECT_EQ(ask(address, "SELECT spec || note FROM zeroword_data.searches"), "keptnew");

  Store older(address);
  EXPECT_NE(error_of([&] { sample_job(older, "refused"); }).find("newer release"), std::string::npos);
  EXPECT_EQ(ask(address, "SELECT count(*) FROM jobs"), "1");
}

TEST(Migrations, LeaveOtherTablesAloneAndDocumentEveryColumnOfTheViews) {
  const DatabaseAddress address = fresh_database();
  ask(address, "CREATE TABLE public.primes AS SELECT 'theirs' AS owner");
  EXPECT_EQ(Store(address).count_primes({}), 0U);
  EXPECT_EQ(ask(address, "SELECT owner FROM public.primes"), "theirs");

  const std::string columns = " FROM information_schema.columns WHERE table_schema = 'zeroword'";
  EXPECT_EQ(ask(address, "SELECT string_agg(DISTINCT table_name, ' ' ORDER BY table_name)" + columns),
            "estimates hits jobs measurements primes");
  EXPECT_EQ(ask(address, "SELECT column_name" + columns +
                             " AND col_description((table_schema || '.' || table_name)::regclass, "
                             "ordinal_position) IS NULL"),
            "");
}

}  // namespace
}  // namespace zeroword::test

# The migrations, in order. One that has been released is never edited: a change is a new file.
set(migrations 0001_catalogue.sql 0002_plan_revisions.sql 0003_unplaced_hits.sql 0004_variants.sql
               0005_goals.sql 0006_deleted_searches.sql 0007_two_zero_words.sql 0008_chain_lengths.sql)
set(embedded "")
foreach(migration IN LISTS migrations)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS migrations/${migration})
  file(READ migrations/${migration} text)
  string(APPEND embedded "R\"migration(${text})migration\",\n")
endforeach()
file(CONFIGURE OUTPUT migrations.inc CONTENT "@embedded@" @ONLY)

zeroword_library(db AS light FOLDERS .
  DEPENDS zeroword_base zeroword_number zeroword_search absl::strings PostgreSQL::PostgreSQL)
target_include_directories(zeroword_db PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

zeroword_library(runner
  SOURCES core_budget.cpp memory_ledger.cpp pacer.cpp runner.cpp
  DEPENDS zeroword_search)

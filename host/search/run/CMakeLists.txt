zeroword_search_method(runner SOURCES core_budget.cpp memory_ledger.cpp pacer.cpp runner.cpp)

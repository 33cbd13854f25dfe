zeroword_library(jobs
  SOURCES core_budget.cpp job_manager.cpp job_results.cpp job_run.cpp result_stream.cpp unstored_search.cpp
  DEPENDS zeroword_db zeroword_search)

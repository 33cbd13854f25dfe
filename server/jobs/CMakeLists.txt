zeroword_library(jobs
  SOURCES job_manager.cpp job_run.cpp result_stream.cpp unstored_search.cpp
  DEPENDS zeroword_db zeroword_search)
target_sources(zeroword_jobs PRIVATE core_budget.cpp)
target_sources(zeroword_jobs PRIVATE job_results.cpp)

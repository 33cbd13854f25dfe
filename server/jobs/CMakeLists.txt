zeroword_library(jobs
  SOURCES job_manager.cpp job_results.cpp job_run.cpp unstored_job.cpp
  DEPENDS zeroword_db zeroword_search)

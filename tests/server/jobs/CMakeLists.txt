zeroword_database_test(jobs SOURCES job_manager_test.cpp limits_test.cpp old_plans_test.cpp DEPENDS zeroword_jobs)
target_sources(jobs_test PRIVATE core_budget_test.cpp)

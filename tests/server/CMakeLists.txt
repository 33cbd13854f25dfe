add_subdirectory(jobs)

add_subdirectory(jobs)
add_subdirectory(rpc)

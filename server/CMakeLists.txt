add_subdirectory(guard)
add_subdirectory(jobs)
add_subdirectory(rpc)
add_subdirectory(slurm)

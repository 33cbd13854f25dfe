zeroword_library(output
  SOURCES output/cell.cpp output/human.cpp output/progress.cpp output/table.cpp output/terminal.cpp
          output/whole_file.cpp
  DEPENDS zeroword_base)

add_subdirectory(report)

zeroword_library(options SOURCES options.cpp DEPENDS zeroword_output CLI11::CLI11)

add_executable(zeroword
  baseline_table.cpp
  certificate_file.cpp client.cpp connection.cpp estimates.cpp fleet.cpp fleet_table.cpp follow.cpp input.cpp
  main.cpp measure.cpp ranking.cpp reconnect.cpp report_file.cpp rows.cpp signals.cpp slurm.cpp spec_file.cpp
  commands/bench.cpp commands/calc.cpp commands/db.cpp commands/doctor.cpp commands/gen.cpp
  commands/import.cpp commands/jobs.cpp commands/list.cpp commands/search.cpp commands/serve.cpp
  commands/show.cpp commands/verify.cpp commands/worker.cpp)
target_link_libraries(zeroword PRIVATE zeroword_options zeroword_rpc zeroword_tuning zeroword_cuda zeroword_settings)

target_link_libraries(zeroword PRIVATE zeroword_report)

add_subdirectory(completion)
target_link_libraries(zeroword PRIVATE zeroword_completion)

find_package(tomlplusplus REQUIRED)
target_link_libraries(zeroword PRIVATE tomlplusplus::tomlplusplus)

# Neither is ever the hot path, and CLI11's and gRPC's templates are slow to optimise.
target_compile_options(zeroword_options PRIVATE -O0)
target_compile_options(zeroword PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(zeroword PRIVATE zeroword_cuda_arithmetic)
target_link_libraries(zeroword PRIVATE zeroword_tower)

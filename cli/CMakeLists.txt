zeroword_library(output
  SOURCES output/cell.cpp output/human.cpp output/progress.cpp output/table.cpp output/terminal.cpp
          output/whole_file.cpp
  DEPENDS zeroword_base)

add_subdirectory(report)

zeroword_library(options SOURCES options.cpp DEPENDS zeroword_output CLI11::CLI11)

add_executable(zeroword
  main.cpp certificate_file.cpp client.cpp follow.cpp measure.cpp rows.cpp signals.cpp
  commands/bench.cpp commands/db.cpp commands/doctor.cpp commands/gen.cpp commands/jobs.cpp commands/list.cpp
  main.cpp certificate_file.cpp client.cpp follow.cpp input.cpp measure.cpp rows.cpp signals.cpp
  commands/bench.cpp commands/calc.cpp commands/db.cpp commands/doctor.cpp commands/jobs.cpp commands/list.cpp
  commands/search.cpp commands/serve.cpp commands/show.cpp commands/verify.cpp)
target_link_libraries(zeroword PRIVATE zeroword_options zeroword_rpc zeroword_tuning zeroword_cuda zeroword_settings)

target_sources(zeroword PRIVATE commands/import.cpp ranking.cpp report_file.cpp)
target_link_libraries(zeroword PRIVATE zeroword_report)

add_subdirectory(completion)
target_link_libraries(zeroword PRIVATE zeroword_completion)

find_package(tomlplusplus REQUIRED)
target_sources(zeroword PRIVATE spec_file.cpp)
target_link_libraries(zeroword PRIVATE tomlplusplus::tomlplusplus)

# Neither is ever the hot path, and CLI11's and gRPC's templates are slow to optimise.
target_compile_options(zeroword_options PRIVATE -O0)
target_compile_options(zeroword PRIVATE $<$<CONFIG:Release>:-O1>)
target_sources(zeroword PRIVATE commands/worker.cpp slurm.cpp)
target_sources(zeroword PRIVATE fleet.cpp fleet_table.cpp)
target_sources(zeroword PRIVATE reconnect.cpp)
target_sources(zeroword PRIVATE connection.cpp)
target_link_libraries(zeroword PRIVATE zeroword_cuda_arithmetic)

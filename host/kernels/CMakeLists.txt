find_package(OpenSSL REQUIRED COMPONENTS Crypto)

zeroword_library(kernels
  SOURCES
    arguments.cpp check.cpp describe.cpp generate.cpp kernel.cpp lane_favourites.cpp layout.cpp
    operation.cpp self_test.cpp shortlist.cpp
    load/cache.cpp load/compiler.cpp load/digest.cpp
    lowerings/carry_chains.cpp lowerings/delayed_carries.cpp
    program/bounds.cpp program/builder.cpp program/interpreter.cpp program/schedule.cpp
    recipes/field.cpp recipes/karatsuba.cpp recipes/merged.cpp recipes/recipe.cpp recipes/reduce_by_blocks.cpp
    recipes/reduce_by_rows.cpp recipes/reduce_by_scanning.cpp recipes/schoolbook.cpp
    steps/bound.cpp steps/shifts.cpp steps/steps.cpp steps/subtractions.cpp
    targets/allocator.cpp targets/avx.cpp targets/portable.cpp targets/processor.cpp targets/target.cpp
    targets/x64.cpp targets/x64_flags.cpp targets/x86_listing.cpp
    program/loops.cpp recipes/delayed.cpp recipes/lanes.cpp recipes/looped.cpp steps/loop.cpp
    targets/radices.cpp targets/x86_calls.cpp
  DEPENDS zeroword_number ${CMAKE_DL_LIBS})
target_link_libraries(zeroword_kernels PRIVATE OpenSSL::Crypto)
target_sources(zeroword_kernels PRIVATE lowerings/paired_carries.cpp targets/cuda.cpp)

find_package(OpenSSL REQUIRED COMPONENTS Crypto)

zeroword_library(kernels
  SOURCES arguments.cpp check.cpp describe.cpp generate.cpp kernel.cpp lane_favourites.cpp layout.cpp
          operation.cpp self_test.cpp shortlist.cpp load/cache.cpp load/compiler.cpp load/digest.cpp
          lowerings/carry_chains.cpp lowerings/delayed_carries.cpp lowerings/paired_carries.cpp
          program/bounds.cpp program/builder.cpp program/interpreter.cpp program/loops.cpp
          program/count.cpp
          program/schedule.cpp recipes/delayed.cpp recipes/field.cpp recipes/karatsuba.cpp recipes/lanes.cpp
          recipes/looped.cpp recipes/merged.cpp recipes/recipe.cpp recipes/reduce_by_blocks.cpp
          recipes/reduce_by_rows.cpp recipes/reduce_by_scanning.cpp recipes/schoolbook.cpp steps/bound.cpp
          forms.cpp recipes/pseudo_mersenne.cpp recipes/reduce_by_halves.cpp steps/cuts.cpp
          steps/caching.cpp steps/cascades.cpp steps/signs.cpp
          steps/loop.cpp steps/shifts.cpp steps/steps.cpp steps/subtractions.cpp targets/allocator.cpp
          targets/avx.cpp targets/cuda.cpp targets/portable.cpp targets/processor.cpp targets/radices.cpp
          targets/target.cpp targets/x64.cpp targets/x64_flags.cpp targets/x86_calls.cpp
          targets/x86_listing.cpp targets/arm_cores.cpp load/toolchain.cpp
  DEPENDS zeroword_number ${CMAKE_DL_LIBS})
target_link_libraries(zeroword_kernels PRIVATE OpenSSL::Crypto)

foreach(folder guest armv7 armv7_neon aarch64 arm_lanes across)
  add_subdirectory(${folder})
endforeach()

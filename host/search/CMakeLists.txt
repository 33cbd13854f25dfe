zeroword_library(search
  SOURCES canonical_spec.cpp census.cpp device_choice.cpp feasibility.cpp pacer.cpp plan.cpp presets.cpp
          prove_hits.cpp resolve_spec.cpp searcher.cpp sizes.cpp spec.cpp spec_text.cpp yield.cpp
  DEPENDS zeroword_number zeroword_primality PkgConfig::HIGHWAY)

# A method is compiled apart, but belongs to the same library, since Plan chooses among them.
function(zeroword_search_method name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_library(zeroword_${name} OBJECT ${arg_SOURCES})
  target_link_libraries(zeroword_${name} PRIVATE zeroword_settings zeroword_primality ${arg_DEPENDS})
  target_sources(zeroword_search PRIVATE $<TARGET_OBJECTS:zeroword_${name}>)
  target_link_libraries(zeroword_search PRIVATE ${arg_DEPENDS})
endfunction()

zeroword_search_method(exhaustive
  SOURCES audit.cpp checked_engine.cpp cover.cpp cpu/cpu_device.cpp cut.cpp device_group.cpp
          exhaustive_finder.cpp exhaustive_partition.cpp
          rebuild.cpp self_test.cpp shard_space.cpp workload.cpp
  DEPENDS PkgConfig::HIGHWAY)
add_subdirectory(lattice)
add_subdirectory(listing)
add_subdirectory(sample)

# The inner loop for one instruction set. Nothing else is compiled with these flags, and cpu_device.cpp
# calls a loop only on a CPU that has its instructions.
function(zeroword_inner_loop name)
  add_library(zeroword_${name}_loop OBJECT cpu/inner_loop.cpp)
  set_target_properties(zeroword_${name}_loop PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(zeroword_${name}_loop PRIVATE zeroword_settings PkgConfig::HIGHWAY)
  target_compile_options(zeroword_${name}_loop PRIVATE -O2 -g0 -DZEROWORD_LOOP=${name}_loop ${ARGN})
  target_sources(zeroword_search PRIVATE $<TARGET_OBJECTS:zeroword_${name}_loop>)
endfunction()

zeroword_inner_loop(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  zeroword_inner_loop(avx2 -march=haswell -maes -DZEROWORD_HIGHWAY_TARGET=HWY_AVX2)
  zeroword_inner_loop(avx512 -march=skylake-avx512 -DZEROWORD_HIGHWAY_TARGET=HWY_AVX3)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway declares its NEON functions with the crypto extension; the loop uses none of it.
  zeroword_inner_loop(neon -march=armv8-a+crypto -DZEROWORD_HIGHWAY_TARGET=HWY_NEON)
endif()

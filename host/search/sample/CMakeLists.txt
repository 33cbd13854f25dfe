zeroword_search_method(sample
  SOURCES bases.cpp estimate.cpp sample_finder.cpp sample_partition.cpp sampler.cpp)

# The inner loop for one instruction set. Every device must round alike, so no operations are fused unasked.
function(zeroword_row_loop name)
  add_library(zeroword_${name}_row_loop OBJECT row_loop.cpp)
  set_target_properties(zeroword_${name}_row_loop PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(zeroword_${name}_row_loop PRIVATE zeroword_settings)
  target_compile_options(zeroword_${name}_row_loop PRIVATE -O2 -g0 -ffp-contract=off
                         -DZEROWORD_LOOP=${name}_row_loop ${ARGN})
  target_sources(zeroword_search PRIVATE $<TARGET_OBJECTS:zeroword_${name}_row_loop>)
endfunction()

zeroword_row_loop(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  zeroword_row_loop(avx2 -march=haswell -DZEROWORD_VECTORS)
  zeroword_row_loop(avx512 -march=skylake-avx512 -DZEROWORD_VECTORS)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  zeroword_row_loop(neon -DZEROWORD_VECTORS)
endif()

if(ZEROWORD_HAS_CUDA)
  zeroword_library(cuda SOURCES devices.cu sample_engine.cu search_engine.cu DEPENDS zeroword_search)
  set_target_properties(zeroword_cuda PROPERTIES UNITY_BUILD OFF CUDA_STANDARD 20)
  target_compile_options(zeroword_cuda PRIVATE --expt-relaxed-constexpr ${ZEROWORD_CUDA_CODE}
    "$<$<BOOL:${ZEROWORD_WERROR}>:--Werror=all-warnings>")
  if(ZEROWORD_TESTS)  # which read the PTX from the library
    target_compile_options(zeroword_cuda PRIVATE -Xfatbin=-compress=false)
  endif()
else()
  zeroword_library(cuda SOURCES no_devices.cpp DEPENDS zeroword_search)
endif()

add_subdirectory(arithmetic)

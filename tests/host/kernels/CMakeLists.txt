zeroword_test(kernels
  SOURCES arm_cores_test.cpp cache_test.cpp cover.cpp describe_test.cpp emitted_text_test.cpp guarded_call.cpp
          guest_sweep_test.cpp guest_test.cpp lanes_test.cpp lazy_values_test.cpp steps_test.cpp sweep_test.cpp
  DEPENDS zeroword_kernels zeroword_vector_machine)

foreach(folder machine recipes armv7 armv7_neon aarch64 arm_lanes)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(across/form)
add_subdirectory(across/products)
add_subdirectory(across/additions)

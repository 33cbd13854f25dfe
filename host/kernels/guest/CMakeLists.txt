zeroword_embed(guest_runtime.inc runtime guest.c aarch64.S armv7.S)
target_sources(zeroword_kernels PRIVATE child.cpp execution.cpp frame.cpp guest.cpp)
target_include_directories(zeroword_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The presets asan and tsan. Every finding ends the program, so that no test can pass over one.
set(ZEROWORD_SANITIZE "" CACHE STRING "The value of -fsanitize= for every target: address,undefined or thread")
if(ZEROWORD_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${ZEROWORD_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_link_options(-fsanitize=${ZEROWORD_SANITIZE})
endif()
if(ZEROWORD_SANITIZE MATCHES "address")
  # An index past size() but within capacity() is invisible to AddressSanitizer.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

# The vector loops share nothing between threads, and instrumenting them makes them slow to build and run.
# The lattice's are chosen by target_clones, whose resolver runs before ThreadSanitizer is ready.
function(zeroword_spare_vector_loops)
  target_compile_options(zeroword_lattice PRIVATE -fno-sanitize=thread)
  foreach(instructions portable avx2 avx512 neon)
    foreach(kind loop row_loop screen)
      if(TARGET zeroword_${instructions}_${kind})
        target_compile_options(zeroword_${instructions}_${kind} PRIVATE -fno-sanitize=thread)
      endif()
    endforeach()
  endforeach()
endfunction()
if(ZEROWORD_SANITIZE STREQUAL "thread")
  cmake_language(DEFER CALL zeroword_spare_vector_loops)
endif()

# Settings that every target of the project shares.
add_library(zeroword_settings INTERFACE)
target_include_directories(zeroword_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(zeroword_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${ZEROWORD_WERROR}>>:-Werror>"
  # GCC 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
# Every AArch64 processor has a fused multiply-add, which the compiler would use unasked. Plans and estimates
# must round as they do on x86-64, since one search may run on both.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(zeroword_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
endif()

# One folder, one library: zeroword_library(NAME SOURCES file... DEPENDS target...) makes zeroword_NAME.
function(zeroword_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_library(zeroword_${name} STATIC ${arg_SOURCES})
  target_link_libraries(zeroword_${name} PUBLIC ${arg_DEPENDS} PRIVATE zeroword_settings)
endfunction()

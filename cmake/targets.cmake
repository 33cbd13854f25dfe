find_program(ZEROWORD_CCACHE ccache)
if(ZEROWORD_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these, ccache passes over whatever uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${ZEROWORD_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${ZEROWORD_CCACHE})
endif()

# Settings that every target of the project shares.
add_library(zeroword_settings INTERFACE)
target_include_directories(zeroword_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(zeroword_settings INTERFACE fmt::fmt)
target_compile_options(zeroword_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  # Some libraries ask for this, and GCC takes a precompiled header only where it is alike on both sides.
  "$<$<COMPILE_LANGUAGE:CXX>:-pthread>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${ZEROWORD_WERROR}>>:-Werror>"
  # GCC 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-fpch-preprocess>")
# Every AArch64 processor has a fused multiply-add, which the compiler would use unasked. Plans and estimates
# must round as they do on x86-64, since one search may run on both.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(zeroword_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
endif()

# zeroword_precompiled(NAME OPTION header...) parses those headers once, for zeroword_compile_as. GCC takes them only
# at the level of optimisation that they were made at.
function(zeroword_precompiled name option)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(zeroword_${name}_headers OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(zeroword_${name}_headers PRIVATE zeroword_settings)
  target_compile_options(zeroword_${name}_headers PRIVATE ${option})
  set(headers algorithm array chrono cmath filesystem functional map memory mutex optional random set span sstream
              stop_token string thread vector fmt/format.h ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(zeroword_${name}_headers PRIVATE ${headers})
  set_target_properties(zeroword_${name}_headers PROPERTIES UNITY_BUILD OFF)
endfunction()

set(zeroword_light_level $<$<CONFIG:Release>:-O1>)
zeroword_precompiled(common "")
zeroword_precompiled(light ${zeroword_light_level})
zeroword_precompiled(service ${zeroword_light_level}
  grpcpp/grpcpp.h google/protobuf/message.h google/protobuf/generated_message_reflection.h)
# For their macros, which must be the same where the headers are used.
target_link_libraries(zeroword_service_headers PRIVATE gRPC::grpc++ protobuf::libprotobuf)

# The kinds of code. Only loops over candidates, rows or elements are worth the time that -O2 takes.
#   hot      such loops
#   light    all else
#   service  the same, with gRPC
#   test     with GoogleTest, whose macros are slow to optimise
function(zeroword_compile_as target kind)
  if(kind STREQUAL "test")
    target_compile_options(${target} PRIVATE -O0)
  elseif(NOT kind STREQUAL "hot")
    target_compile_options(${target} PRIVATE ${zeroword_light_level})
  endif()
  string(REPLACE hot common headers ${kind})
  target_precompile_headers(${target} REUSE_FROM zeroword_${headers}_headers)
endfunction()

# Gives a target the C++ files in and below those folders, unless an earlier call has taken them. In a unity build each
# folder is compiled as one file.
function(zeroword_take_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    get_filename_component(path ${folder} ABSOLUTE)
    get_filename_component(group ${path} NAME)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${path}/*.cpp)
    get_property(taken GLOBAL PROPERTY ZEROWORD_TAKEN_FILES)
    list(REMOVE_ITEM files ${taken})
    set_property(GLOBAL APPEND PROPERTY ZEROWORD_TAKEN_FILES ${files})
    target_sources(${target} PRIVATE ${files})
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# zeroword_library(NAME [AS kind] [FOLDERS folder...] [SOURCES file...] DEPENDS target...) makes
# zeroword_NAME.
function(zeroword_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "AS" "FOLDERS;SOURCES;DEPENDS")
  add_library(zeroword_${name} STATIC ${arg_SOURCES})
  target_link_libraries(zeroword_${name} PUBLIC ${arg_DEPENDS} PRIVATE zeroword_settings)
  list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_property(GLOBAL APPEND PROPERTY ZEROWORD_TAKEN_FILES ${arg_SOURCES})
  if(arg_FOLDERS)
    zeroword_take_folders(zeroword_${name} ${arg_FOLDERS})
  endif()
  if(arg_AS)
    zeroword_compile_as(zeroword_${name} ${arg_AS})
  endif()
endfunction()

set(services arithmetic bench catalog search system)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/zeroword/v1)

foreach(name records ${services})
  list(APPEND protos ${CMAKE_CURRENT_SOURCE_DIR}/zeroword/v1/${name}.proto)
  list(APPEND messages ${generated}/${name}.pb.cc)
  list(APPEND included ${generated}/${name}.pb.h ${generated}/${name}.grpc.pb.h ${generated}/${name}.grpc.pb.cc)
endforeach()
add_custom_command(
  OUTPUT ${messages} ${included}
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --experimental_allow_proto3_optional
          --cpp_out=${CMAKE_CURRENT_BINARY_DIR} --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  VERBATIM)
set_source_files_properties(${included} PROPERTIES HEADER_FILE_ONLY ON)

# The stubs are glue, and mostly gRPC's headers: they compile as one file, unoptimised. The messages cannot
# be joined, because their files use the same static names.
set(stubs ${CMAKE_CURRENT_BINARY_DIR}/stubs.cc)
list(TRANSFORM services REPLACE "(.+)" "#include \"zeroword/v1/\\1.grpc.pb.cc\"\n" OUTPUT_VARIABLE lines)
string(JOIN "" lines ${lines})
file(CONFIGURE OUTPUT ${stubs} CONTENT "${lines}")
set_source_files_properties(${stubs} PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(${messages} PROPERTIES COMPILE_OPTIONS $<IF:$<CONFIG:Debug>,-O0,-O1>)

add_library(zeroword_proto STATIC ${messages} ${included} ${stubs})
set_target_properties(zeroword_proto PROPERTIES UNITY_BUILD OFF)
target_include_directories(zeroword_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(zeroword_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)

# Messages only: gRPC has the handlers.
add_custom_command(
  OUTPUT health.pb.cc health.pb.h
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${CMAKE_CURRENT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/health.proto
  DEPENDS health.proto
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/health.pb.cc PROPERTIES COMPILE_OPTIONS -O0)
target_sources(zeroword_proto PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/health.pb.cc)

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto SSL)
zeroword_library(guard
  SOURCES gate.cpp gated_service.cpp log.cpp owner_access.cpp roles.cpp secret_file.cpp tls.cpp tokens.cpp
  DEPENDS zeroword_base gRPC::grpc++ protobuf::libprotobuf)
target_link_libraries(zeroword_guard PRIVATE OpenSSL::SSL OpenSSL::Crypto nlohmann_json::nlohmann_json)
# Little is done for each call, and the templates of gRPC and JSON are slow to optimise.
target_compile_options(zeroword_guard PRIVATE $<$<CONFIG:Release>:-O1>)

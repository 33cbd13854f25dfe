find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp mpfr)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(Protobuf REQUIRED)
find_package(gRPC CONFIG REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

# FLINT 2 ships neither a pkg-config nor a CMake file.
find_library(FLINT_LIBRARY flint REQUIRED)
find_path(FLINT_INCLUDE_DIR flint/fmpz.h REQUIRED)
add_library(FLINT::FLINT UNKNOWN IMPORTED)
set_target_properties(FLINT::FLINT PROPERTIES
  IMPORTED_LOCATION ${FLINT_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${FLINT_INCLUDE_DIR}
  INTERFACE_LINK_LIBRARIES PkgConfig::GMP)

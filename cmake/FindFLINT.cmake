# Finds FLINT 2 or 3, below FLINT_ROOT where that is set, and defines FLINT::FLINT and FLINT_VERSION.
# FLINT 2 ships neither a pkg-config nor a CMake file. The installed package uses this module too.

# A new choice replaces what an earlier run has found.
if(NOT DEFINED FLINT_ROOT AND DEFINED ENV{FLINT_ROOT})
  set(FLINT_ROOT $ENV{FLINT_ROOT} CACHE PATH "The prefix of the FLINT to use")
endif()
if(NOT "${FLINT_ROOT}" STREQUAL "${FLINT_SEARCHED_ROOT}")
  unset(FLINT_LIBRARY CACHE)
  unset(FLINT_INCLUDE_DIR CACHE)
  set(FLINT_SEARCHED_ROOT "${FLINT_ROOT}" CACHE INTERNAL "")
endif()

# A mistyped prefix must not fall back on the system's FLINT.
set(flint_places "")
set(flint_remedy "Install libflint-dev, or set FLINT_ROOT to the prefix of a FLINT.")
if(FLINT_ROOT)
  set(flint_places PATHS ${FLINT_ROOT} NO_DEFAULT_PATH)
  set(flint_remedy "FLINT_ROOT is ${FLINT_ROOT}, which should hold include/flint/ and lib/.")
endif()
find_library(FLINT_LIBRARY flint ${flint_places} PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
find_path(FLINT_INCLUDE_DIR flint/flint.h ${flint_places} PATH_SUFFIXES include)

if(FLINT_INCLUDE_DIR)
  file(STRINGS ${FLINT_INCLUDE_DIR}/flint/flint.h FLINT_VERSION REGEX "^#define FLINT_VERSION ")
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" FLINT_VERSION "${FLINT_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FLINT
  REQUIRED_VARS FLINT_LIBRARY FLINT_INCLUDE_DIR
  VERSION_VAR FLINT_VERSION
  REASON_FAILURE_MESSAGE "${flint_remedy}")

if(FLINT_FOUND AND NOT TARGET FLINT::FLINT)
  add_library(FLINT::FLINT UNKNOWN IMPORTED)
  set_target_properties(FLINT::FLINT PROPERTIES
    IMPORTED_LOCATION ${FLINT_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${FLINT_INCLUDE_DIR})
endif()

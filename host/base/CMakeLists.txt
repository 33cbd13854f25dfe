zeroword_library(base
  SOURCES machine_lock.cpp paths.cpp process.cpp range.cpp unicode.cpp
  DEPENDS fmt::fmt PkgConfig::ICU Threads::Threads)

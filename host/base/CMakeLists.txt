zeroword_library(base
  SOURCES machine_lock.cpp paths.cpp process.cpp range.cpp
  DEPENDS fmt::fmt Threads::Threads)

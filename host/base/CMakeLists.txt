zeroword_library(base SOURCES paths.cpp process.cpp range.cpp DEPENDS fmt::fmt Threads::Threads)

zeroword_library(ladder SOURCES specials.cpp DEPENDS zeroword_field)

zeroword_test(listing SOURCES listing_test.cpp DEPENDS zeroword_search)

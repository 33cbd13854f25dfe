find_package(OpenSSL REQUIRED COMPONENTS Crypto)
zeroword_test(ladder SOURCES ladder_test.cpp DEPENDS zeroword_ladder OpenSSL::Crypto)

zeroword_test(curves SOURCES curves_test.cpp isogeny_chain_test.cpp strategy_test.cpp DEPENDS zeroword_workloads)

target_sources(zeroword_ladder PRIVATE wide_field.cpp wide_step.cpp)

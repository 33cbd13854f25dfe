set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
file(READ style.css style)
file(CONFIGURE OUTPUT style.inc CONTENT "R\"style(@style@)style\"\n" @ONLY)

zeroword_library(report
  SOURCES chart.cpp comparison.cpp comparison_sections.cpp findings.cpp html.cpp prime_card.cpp report.cpp
          speedups.cpp
  DEPENDS zeroword_cores zeroword_number zeroword_output)
target_include_directories(zeroword_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(zeroword_report PRIVATE $<$<CONFIG:Release>:-O1>)

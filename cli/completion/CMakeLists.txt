set(embedded "")
foreach(shell bash zsh fish)
  set(script ${PROJECT_SOURCE_DIR}/packaging/completion/zeroword.${shell})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(READ ${script} text)
  string(APPEND embedded "{\"${shell}\", R\"script(${text})script\"},\n")
endforeach()
file(CONFIGURE OUTPUT scripts.inc CONTENT "@embedded@" @ONLY)

zeroword_library(completion
  SOURCES candidates.cpp commands.cpp man_page.cpp values.cpp
  DEPENDS zeroword_cores zeroword_output zeroword_kernels zeroword_search zeroword_workloads)
target_include_directories(zeroword_completion PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(zeroword_completion PRIVATE ZEROWORD_VERSION="${PROJECT_VERSION}")
target_compile_options(zeroword_completion PRIVATE $<$<CONFIG:Release>:-O1>)

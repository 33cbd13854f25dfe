zeroword_library(output AS hot FOLDERS output DEPENDS zeroword_base absl::strings)

zeroword_library(report AS light FOLDERS report DEPENDS zeroword_compare zeroword_cores zeroword_output)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)
file(READ report/style.css style)
file(CONFIGURE OUTPUT style.inc CONTENT "R\"style(@style@)style\"\n" @ONLY)
target_include_directories(zeroword_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# CLI11's templates are slow to optimise.
zeroword_library(options SOURCES options.cpp DEPENDS zeroword_output CLI11::CLI11)
target_compile_options(zeroword_options PRIVATE -O0)

add_executable(zeroword)
zeroword_take_folders(zeroword commands .)
zeroword_compile_as(zeroword service)
zeroword_embed(zeroword scripts.inc ${PROJECT_SOURCE_DIR}/packaging/completion/*)
zeroword_embed(zeroword manual.inc manual/*.in)
target_compile_definitions(zeroword PRIVATE ZEROWORD_VERSION="${PROJECT_VERSION}")
target_link_libraries(zeroword PRIVATE zeroword_options zeroword_report zeroword_rpc zeroword_cuda
                                       zeroword_cuda_arithmetic zeroword_settings tomlplusplus::tomlplusplus)

# zeroword_embed(OUTPUT FOLDER name...) writes {"name", "the text of FOLDER/name.in"}, for each name, to OUTPUT in the
# current build directory.
function(zeroword_embed output folder)
  set(embedded "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name}.in)
    file(READ ${folder}/${name}.in text)
    string(APPEND embedded "{\"${name}\", R\"template(${text})template\"},\n")
  endforeach()
  # Unlike file(CONFIGURE), this leaves the texts' own @WORDS@ alone.
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${output}.new "${embedded}")
  configure_file(${CMAKE_CURRENT_BINARY_DIR}/${output}.new ${output} COPYONLY)
endfunction()

# Runs during installation: `program` writes its man page into `folder`, below the prefix.
cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
set(page "$ENV{DESTDIR}${folder}/zeroword.1")
execute_process(COMMAND ${program} manual OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
message(STATUS "Installing: ${page}")
file(WRITE "${page}" "${text}")
file(CHMOD "${page}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/zeroword.1")

# Runs in CPack before it packs, and arranges the staged files as Debian's policy and its shells expect.
function(compress file)
  execute_process(COMMAND gzip --best --no-name ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(ENV{LC_ALL} C)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)

foreach(component program library)
  string(TOUPPER ${component} key)
  set(package ${CPACK_DEBIAN_${key}_PACKAGE_NAME})
  set(docs ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share/doc/${package})
  file(MAKE_DIRECTORY ${docs})
  file(COPY_FILE ${CPACK_RESOURCE_FILE_LICENSE} ${docs}/copyright)
  file(WRITE ${docs}/changelog
       "${package} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
       "  * Package zeroword ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
  compress(${docs}/changelog)
endforeach()

set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
if(EXISTS ${share}/man/man1/zeroword.1)
  compress(${share}/man/man1/zeroword.1)
endif()

# Whatever the umask of whoever packs.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)

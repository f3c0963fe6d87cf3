# Run by cpack on the staged files: Debian wants two things in other places than `cmake --install` puts them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
if(NOT CPACK_GENERATOR STREQUAL DEB OR NOT EXISTS ${share})
  return()
endif()
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

file(READ ${share}/doc/local-automata/LICENSE licence)
file(READ ${share}/doc/local-automata/NOTICE.md notices)
file(WRITE ${share}/doc/local-automata/copyright "${licence}\n${notices}
On Debian, the Apache licence is in /usr/share/common-licenses/Apache-2.0.\n")
set(library_docs ${CPACK_TEMPORARY_DIRECTORY}/library/usr/share/doc)
file(MAKE_DIRECTORY ${library_docs})
file(CREATE_LINK local-automata ${library_docs}/local-automata-dev SYMBOLIC)

# CPack runs this on the staged tree.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/gangway/LICENSE ${share}/doc/gangway/copyright)
# The commands are already on every PATH.
file(REMOVE_RECURSE ${share}/modulefiles)

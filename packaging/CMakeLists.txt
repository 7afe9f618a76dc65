# What `cmake --install` and CPack take. The installed tree names nothing of its
# own by an absolute path, so it can be moved.

# Every program and library that is built into bin or lib/gangway.
function(gangway_install_targets folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    foreach(kind RUNTIME LIBRARY ARCHIVE)
      get_target_property(output ${target} ${kind}_OUTPUT_DIRECTORY)
      if(output STREQUAL GANGWAY_BIN_DIR OR output STREQUAL GANGWAY_LIB_DIR)
        file(RELATIVE_PATH destination ${PROJECT_BINARY_DIR} ${output})
        install(TARGETS ${target} DESTINATION ${destination})
      endif()
    endforeach()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner ${folders})
    gangway_install_targets(${inner})
  endforeach()
endfunction()
gangway_install_targets(${PROJECT_SOURCE_DIR})

install(FILES ${GANGWAY_BIN_DIR}/gwc++ ${GANGWAY_BIN_DIR}/gwfortran
        DESTINATION bin)
install(DIRECTORY ${GANGWAY_LIB_DIR}/include ${GANGWAY_LIB_DIR}/nvidia
        DESTINATION lib/gangway)
install(FILES ${GANGWAY_LIB_DIR}/llvm-bin ${GANGWAY_LIB_DIR}/toolchain.cmake
              ${GANGWAY_LIB_DIR}/mpi3.o ${GANGWAY_LIB_DIR}/mpi4.o
              ${GANGWAY_LIB_DIR}/mpi64.o
        DESTINATION lib/gangway)

option(GANGWAY_BUNDLE "Install copies of libclc and of Flang's runtime" OFF)
function(gangway_install_borrowed name path)
  if(path AND GANGWAY_BUNDLE)
    file(REAL_PATH ${path} path)
    install(FILES ${path} DESTINATION lib/gangway RENAME ${name})
  elseif(path)
    install(FILES ${GANGWAY_LIB_DIR}/${name} DESTINATION lib/gangway)
  endif()
endfunction()
gangway_install_borrowed(libclc.bc "${GANGWAY_LIBCLC}")
gangway_install_borrowed(libflang_rt.runtime.a "${GANGWAY_FLANG_RUNTIME}")

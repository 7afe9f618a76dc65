add_test(NAME lit
         COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose
                 --no-progress-bar --param build=${PROJECT_BINARY_DIR}
                 --param llvm=${LLVM_TOOLS_BINARY_DIR}
                 --param libclc=${GANGWAY_LIBCLC} ${CMAKE_CURRENT_SOURCE_DIR})

foreach(folder install tutorial unit programs property stress mpi)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

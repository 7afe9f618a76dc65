add_test(NAME lit
         COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose
                 --no-progress-bar --param build=${PROJECT_BINARY_DIR}
                 --param llvm=${LLVM_TOOLS_BINARY_DIR}
                 --param libclc=${GANGWAY_LIBCLC} ${CMAKE_CURRENT_SOURCE_DIR})
# The profiler's advice rests on times, which waiting for a core would skew.
set_tests_properties(lit PROPERTIES RUN_SERIAL TRUE)

foreach(folder install tutorial unit programs property stress mpi)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

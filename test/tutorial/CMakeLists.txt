find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(page tutorial tutorial-fortran concepts recipes libraries mpi debugging
             python directives api minfo openmp cuda-fortran)
  add_test(NAME manual-${page}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/follow.py
                   --bin ${GANGWAY_BIN_DIR} ${PROJECT_SOURCE_DIR}/docs/${page}.md)
endforeach()

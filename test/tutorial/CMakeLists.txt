find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_test(NAME tutorial
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/follow.py
                 --bin ${GANGWAY_BIN_DIR})

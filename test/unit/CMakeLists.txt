find_package(GTest REQUIRED)

# Alone in its folder, which only the nvidia tests search.
add_library(MockCuda SHARED MockCuda.cpp MockMemory.cpp ptx/Actions.cpp
                            ptx/Launch.cpp ptx/Parse.cpp)
set_target_properties(
  MockCuda
  PROPERTIES OUTPUT_NAME cuda SOVERSION 1
             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)

add_library(RuntimeTestLibrary MODULE Library.cpp)
target_link_libraries(RuntimeTestLibrary PRIVATE GangwayRuntimeArchive)
target_link_options(RuntimeTestLibrary PRIVATE
                    LINKER:--exclude-libs,ALL,--gc-sections)

add_executable(
  RuntimeTests AddressIndexTest.cpp DataTest.cpp Harness.cpp KernelTest.cpp
               NvidiaTest.cpp OverlapTest.cpp ProcessTest.cpp)
target_compile_options(RuntimeTests PRIVATE -O0)
target_compile_definitions(
  RuntimeTests PRIVATE GANGWAY_TEST_LIBRARY="$<TARGET_FILE:RuntimeTestLibrary>")
target_link_libraries(RuntimeTests PRIVATE GangwayRuntimeArchive GangwayRelease
                                           GTest::gtest)
add_dependencies(RuntimeTests MockCuda RuntimeTestLibrary)

foreach(device multicore host emulated nvidia)
  add_test(NAME unit-${device} COMMAND RuntimeTests --gtest_brief=1)
  set_tests_properties(
    unit-${device} PROPERTIES ENVIRONMENT
                              "ACC_DEVICE_TYPE=${device};ACC_NUM_CORES=3")
endforeach()
set_tests_properties(
  unit-nvidia
  PROPERTIES ENVIRONMENT_MODIFICATION
             "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:MockCuda>")

# These programs also run on a real GPU, but few machines have two.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME programs-on-two-gpus
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/test/programs/run.py
                 test -k ^cuda/ --devices nvidia --bin ${GANGWAY_BIN_DIR})
set_tests_properties(
  programs-on-two-gpus
  PROPERTIES ENVIRONMENT MOCK_CUDA_GPUS=2
             ENVIRONMENT_MODIFICATION
             "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:MockCuda>")

add_executable(SearchTests SearchTest.cpp)
target_compile_options(SearchTests PRIVATE -O0)
target_link_libraries(SearchTests PRIVATE GangwaySearch GTest::gtest_main)
add_test(NAME unit-search COMMAND SearchTests --gtest_brief=1)

add_executable(PoolTests PoolTest.cpp)
target_compile_options(PoolTests PRIVATE -O0)
target_include_directories(PoolTests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(PoolTests PRIVATE GTest::gtest_main)
add_test(NAME unit-pool COMMAND PoolTests --gtest_brief=1)

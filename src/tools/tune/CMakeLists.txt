add_library(GangwaySearch STATIC Search.cpp)
add_executable(gangway-tune Main.cpp Session.cpp Summary.cpp)
target_link_libraries(gangway-tune PUBLIC GangwayRelease GangwaySearch
                                          GangwayTuning)
gangway_link_llvm_archives(gangway-tune LLVMSupport LLVMDemangle)
target_link_options(gangway-tune PRIVATE LINKER:--gc-sections)
set_target_properties(
  gangway-tune PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY
                                         ${GANGWAY_LIB_DIR})

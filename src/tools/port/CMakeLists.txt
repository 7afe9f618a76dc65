file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gangway-port ${sources} ../profile/file/ProfileFile.cpp)
target_link_libraries(gangway-port PUBLIC GangwayOutline GangwayLocations
                                          GangwayRuntime)
gangway_link_llvm_archives(gangway-port LLVMSupport LLVMDemangle)
target_link_options(gangway-port PRIVATE LINKER:--gc-sections)
target_precompile_headers(gangway-port PRIVATE <llvm/ADT/StringExtras.h>
                          <llvm/ADT/DenseMap.h> <llvm/Support/Error.h> <map> <set>)
gangway_lint_as_one(gangway-port)
set_target_properties(gangway-port PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${GANGWAY_LIB_DIR})

# LLVM's symbols come from the compiler that loads the plugin.
add_library(GangwayClock MODULE clock/SteadyClock.cpp)
target_link_libraries(GangwayClock PRIVATE GangwayLLVMHeaders)
set_target_properties(GangwayClock PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${GANGWAY_LIB_DIR})

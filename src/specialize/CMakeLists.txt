# The helper runs where programs run, so it needs no installed LLVM.
file(GLOB fusion CONFIGURE_DEPENDS fuse/*.cpp)
gangway_add_passes(GangwaySpecialize ShareUniforms.cpp Specialize.cpp Workers.cpp
                   ${fusion})
target_link_libraries(GangwaySpecialize PUBLIC GangwayCodegen)
add_executable(gangway-specialize Main.cpp)
target_link_libraries(gangway-specialize PRIVATE GangwaySpecialize
  GangwayLocations GangwayRelease LLVMNVPTXCodeGen LLVMPasses LLVMBitReader LLVMLinker)
set_target_properties(gangway-specialize PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${GANGWAY_LIB_DIR})
target_link_options(gangway-specialize PRIVATE
                    LINKER:--gc-sections,--as-needed,--strip-all)
# Other linkers take a minute over LLVM's archives.
find_program(GANGWAY_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR})
if(GANGWAY_LLD AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_link_options(gangway-specialize PRIVATE --ld-path=${GANGWAY_LLD})
endif()

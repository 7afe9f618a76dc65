# The driver and gangway-ld run for every file, and loading the shared LLVM
# would cost more than their work. So they take what they need from archives.
function(gangway_link_llvm_archives target)
  foreach(name ${ARGN})
    target_link_libraries(${target} PUBLIC ${LLVM_LIBRARY_DIR}/lib${name}.a)
  endforeach()
  target_link_libraries(${target} PUBLIC pthread ${CMAKE_DL_LIBS})
endfunction()

add_library(GangwayProcess STATIC Process.cpp)
target_link_libraries(GangwayProcess PUBLIC GangwayLLVMHeaders)
target_link_options(GangwayProcess INTERFACE LINKER:--gc-sections,--as-needed)
gangway_link_llvm_archives(GangwayProcess LLVMSupport LLVMDemangle)

add_library(GangwayImageReader STATIC ElfSections.cpp ImageReader.cpp)
target_link_libraries(GangwayImageReader PUBLIC GangwayLLVMHeaders GangwayRelease)

add_executable(gangway-ld CudaObjects.cpp LinkerWrapper.cpp OtherRelease.cpp)
target_link_libraries(gangway-ld PUBLIC GangwayImageReader)
gangway_link_llvm_archives(gangway-ld LLVMObject LLVMBinaryFormat)
target_link_libraries(gangway-ld PUBLIC GangwayProcess)
set_target_properties(gangway-ld PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${GANGWAY_LIB_DIR})

add_executable(gangway-link DeviceLinker.cpp ImageObject.cpp JoinImages.cpp)
target_link_libraries(gangway-link PRIVATE GangwayImageReader GangwayNvptx LLVM)
set_target_properties(gangway-link PROPERTIES
                      INSTALL_RPATH $ORIGIN/llvm-bin/../lib
                      RUNTIME_OUTPUT_DIRECTORY ${GANGWAY_LIB_DIR})

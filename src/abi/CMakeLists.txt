# The release's number follows every file that says what objects and the runtime
# agree on, and every file that makes cached kernels. Only one small file is
# compiled again when it changes.
file(GLOB interface CONFIGURE_DEPENDS *.h ../specialize/*.cpp
     ../specialize/fuse/*.cpp
     ../codegen/nvptx/*.cpp)
foreach(file include/openacc.h include/openacc_lib.h src/plan/KernelNotes.h
             src/target/Gpu.h
             src/codegen/kernel/RoutineNames.h src/runtime/entry/Entries.def)
  list(APPEND interface ${PROJECT_SOURCE_DIR}/${file})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interface})

set(digest ${PROJECT_VERSION})
foreach(file ${interface})
  file(SHA256 ${file} contents)
  string(SHA256 digest ${digest}${contents})
endforeach()
string(SUBSTRING ${digest} 0 8 release)
configure_file(Release.cpp.in Release.cpp @ONLY)

add_library(GangwayRelease STATIC ${CMAKE_CURRENT_BINARY_DIR}/Release.cpp)
target_compile_options(GangwayRelease PRIVATE -fno-exceptions)

# Settings and helpers that all of Gangway's folders share.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  # Optimised, and with assertions.
  add_compile_options(-O1)
endif()
add_compile_options(-Wall -Wextra)
option(GANGWAY_WERROR "Make the compiler's warnings errors" ON)
if(GANGWAY_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR}/src)

# Commands find the rest of Gangway at ../lib/gangway.
set(GANGWAY_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(GANGWAY_LIB_DIR ${PROJECT_BINARY_DIR}/lib/gangway)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# For code that uses LLVM's headers. It links no library.
add_library(GangwayLLVMHeaders INTERFACE)
target_include_directories(GangwayLLVMHeaders SYSTEM
                           INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(GangwayLLVMHeaders INTERFACE -fno-exceptions
                       -fvisibility-inlines-hidden)

# For clang-tidy, which takes longer over LLVM's headers than over our files.
# Not for a build: one file's helper could silently overload another's.
option(GANGWAY_UNITY "Make each library that uses LLVM one unit" OFF)
function(gangway_lint_as_one name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${GANGWAY_UNITY}
                                           UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# A static library of passes. All of them share GangwayRegion's precompiled
# header.
function(gangway_add_passes name)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PUBLIC GangwayRegion)
  target_precompile_headers(${name} REUSE_FROM GangwayRegion)
  gangway_lint_as_one(${name})
endfunction()

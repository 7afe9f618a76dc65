# The modules of CUDA Fortran and of NVIDIA's libraries, and the code behind
# them. None of it needs CUDA to build.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(generated ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB descriptions CONFIGURE_DEPENDS api/*.api *.py)
add_custom_command(
  OUTPUT ${generated}/Stubs.cpp ${include}/cublas.mod
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
          ${generated}
  COMMAND ${GANGWAY_FLANG} -fsyntax-only -w -J ${include}
          ${generated}/libraries.f90
  COMMAND ${CMAKE_COMMAND} -E touch ${include}/cublas.mod
  DEPENDS ${descriptions}
  VERBATIM)
add_custom_command(
  OUTPUT ${generated}/cudafor.o ${include}/cudafor.mod
  COMMAND ${GANGWAY_FLANG} -c -O2 -fPIC -J ${include} ${interface}/cudafor.f90
          -o ${generated}/cudafor.o
  COMMAND ${CMAKE_COMMAND} -E touch ${include}/cudafor.mod
  DEPENDS ${interface}/cudafor.f90 ${include}/openacc.mod GangwayFortranModule
  VERBATIM)
add_custom_command(
  OUTPUT ${include}/openacc_curand.bc
  COMMAND ${GANGWAY_FLANG} -fsyntax-only -J ${include}
          ${interface}/openacc_curand.f90
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++20 -O1 -fPIC -fno-exceptions
          -fno-math-errno -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/Xorwow.cpp
          -o ${include}/openacc_curand.bc
  DEPENDS ${interface}/openacc_curand.f90 Xorwow.cpp GangwayFortranModule
  VERBATIM)
add_custom_target(
  GangwayCudaModules DEPENDS ${generated}/Stubs.cpp ${generated}/cudafor.o
                             ${include}/openacc_curand.bc)

# Generated code has no recorded command, so that clang-tidy leaves it out.
add_library(GangwayCudaStubs OBJECT ${generated}/Stubs.cpp)
add_dependencies(GangwayCudaStubs GangwayCudaModules)
target_include_directories(GangwayCudaStubs PRIVATE ${interface})
target_link_libraries(GangwayCudaStubs PRIVATE GangwayLLVMHeaders)
set_target_properties(GangwayCudaStubs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

target_sources(
  gangway-fortran PRIVATE Data.cpp Library.cpp MemoryApi.cpp Streams.cpp Xorwow.cpp
                          $<TARGET_OBJECTS:GangwayCudaStubs> ${generated}/cudafor.o)
add_dependencies(gangway-fortran GangwayCudaStubs)

# The .deb, which `scripts/package deb` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gangway)
set(CPACK_PACKAGE_CONTACT "The Gangway project" CACHE STRING
    "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "OpenACC compiler, runtime and profiler for C, C++ and Fortran")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs sources and Makefiles that were written for NVIDIA's compilers on\nNVIDIA GPUs and on all CPU cores. It needs no CUDA toolkit.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FollowDebianPolicy.cmake)

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, libclc-${llvm}")
if(TARGET GangwayFlang)
  # Flang's plugins work only with the release that they were built for.
  math(EXPR next "${LLVM_VERSION_PATCH} + 1")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
         ", flang-${llvm} (>= 1:${LLVM_PACKAGE_VERSION}~)"
         ", flang-${llvm} (<< 1:${llvm}.${LLVM_VERSION_MINOR}.${next}~)")
endif()
# For -mp and -gpu=ccnative.
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
       ", libomp-${llvm}-dev, clang-tools-${llvm}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1, make, mpi-default-dev")

include(CPack)

# Build this with `scripts/package conda`, which sets the variables.
context:
  # Flang's plugins work only with the release that they were built for.
  llvm: 22.1.0
  glibc: "2.28"

package:
  name: gangway
  version: ${{ env.get("GANGWAY_VERSION") }}

source:
  git: ${{ env.get("GANGWAY_GIT_URL") }}
  rev: ${{ env.get("GANGWAY_GIT_COMMIT") }}

build:
  # So that the package of a later commit is an update.
  number: ${{ env.get("GANGWAY_BUILD_NUMBER") }}
  script:
    file: build.sh
    env:
      GANGWAY_CCACHE_DIR: ${{ env.get("GANGWAY_CCACHE_DIR") }}

requirements:
  build:
    - ccache
    - cmake >=3.25
    - ninja
    - python >=3.11
  # The compilers are here too, since they must be those that load the plugins.
  host:
    - clangdev ${{ llvm }}.*
    - clangxx ${{ llvm }}.*
    - flang ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - libgcc-devel_linux-64 14.*
    - libstdcxx-devel_linux-64 14.*
    - sysroot_linux-64 ${{ glibc }}.*
    - zlib
    - zstd
  run:
    - __glibc >=${{ glibc }}
    - clangxx ${{ llvm }}.*
    - flang ${{ llvm }}.*
    - libllvm22 ${{ llvm }}.*
    - libgcc >=14
    - libstdcxx >=14
    - libgcc-devel_linux-64 14.*
    - libstdcxx-devel_linux-64 14.*
    - llvm-openmp 22.*
    - sysroot_linux-64 ${{ glibc }}.*

tests:
  - script:
      - gangway info

about:
  summary: OpenACC compiler, runtime and profiler for C, C++ and Fortran
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE

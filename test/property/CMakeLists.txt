find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(languages c cpp)
if(TARGET GangwayFlang)
  list(APPEND languages f90)
endif()
find_program(MPICC mpicc)
set(seed 0)
# Each draws every tidy kind once and every mixed kind twice, and must see each
# version of a kernel run. Clang leaves other IR at -O0, so one takes that.
foreach(language ${languages})
  math(EXPR seed "${seed} + 1")
  add_test(NAME property-${language}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                   --language ${language} --seeds ${seed}
                   -O $<IF:$<STREQUAL:${language},cpp>,0,2>
                   --require optimistic,fallback,fused
                   --bin ${GANGWAY_BIN_DIR})
  add_test(NAME property-time-loops-${language}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                   --language ${language} --seeds ${seed} --kinds time-loops
                   --programs 1-18 --rounds 5 -O 1 $<$<BOOL:${MPICC}>:--mpi>
                   --bin ${GANGWAY_BIN_DIR}
           COMMAND_EXPAND_LISTS)
  # Only a GPU fuses launches, so the mock driver runs their PTX.
  set(ptxas ${PROJECT_SOURCE_DIR}/test/unit/ptx/ptxas)
  add_test(NAME property-fusion-${language}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                   --language ${language} --seeds 1${seed} --kinds time-loops
                   --programs 1-18 --rounds 2 -O 1 --devices nvidia
                   "--flags=-acc -gpu=cc90 -mllvm \"-gangway-ptxas=${ptxas}\""
                   --require shared-launches,halo-fusion
                   --bin ${GANGWAY_BIN_DIR})
  set_tests_properties(
    property-fusion-${language}
    PROPERTIES ENVIRONMENT
               "MOCK_CUDA_RUNS=1;GANGWAY_SPECIALIZE=always;GANGWAY_KERNEL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernels"
               ENVIRONMENT_MODIFICATION
               "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:MockCuda>")
endforeach()

# With this flag, the directives that have a twin in OpenMP are spelled so.
list(GET languages -1 language)
add_test(NAME property-openmp
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                 --language ${language} --seeds 4 --programs 1-24 -O 1
                 "--flags=-acc -mp=gpu" --bin ${GANGWAY_BIN_DIR})

# With this one, the loops that have a twin in CUDA Fortran are spelled so.
if(TARGET GangwayFlang)
  add_test(NAME property-cuda-fortran
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                   --language f90 --seeds 5 -O 1
                   "--flags=-acc -cuda" --bin ${GANGWAY_BIN_DIR})
endif()

# Each seed has other steps. With these, some kernel takes every step.
add_test(NAME property-steps
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
                 --steps --every-step --kinds tidy --seeds 1-45 --programs 1-6
                 "--flags=-acc -gpu=cc90" --bin ${GANGWAY_BIN_DIR})

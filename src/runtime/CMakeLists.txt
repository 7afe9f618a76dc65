# The runtime is linked into users' programs, so it is always optimised.
set(runtime_options -O2 -fno-exceptions -fno-rtti -fvisibility=hidden
                    $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

add_library(
  GangwayRuntime OBJECT
  Context.cpp
  Directives.cpp
  Errors.cpp
  Launcher.cpp
  Modules.cpp
  PageWatch.cpp
  Process.cpp
  Selection.cpp
  Settings.cpp
  Signals.cpp
  data/Captures.cpp
  data/DataEnvironment.cpp
  data/JoinedCopies.cpp
  data/ManagedData.cpp
  data/Mover.cpp
  data/PresentTable.cpp
  data/Section.cpp
  data/SeparateClauses.cpp
  data/SeparateData.cpp
  data/SeparateGaps.cpp
  data/SeparateImplicit.cpp
  data/SeparatePieces.cpp
  data/SeparatePointers.cpp
  data/SeparateRows.cpp
  data/SeparateSubscripts.cpp
  data/Shadows.cpp
  data/SharedData.cpp
  data/SkippedClauses.cpp
  data/Sweeps.cpp
  devices/Device.cpp
  devices/Grid.cpp
  devices/Steering.cpp
  devices/ThreadPool.cpp
  devices/cpu/CpuDevice.cpp
  devices/emulated/EmulatedDevice.cpp
  devices/emulated/EmulatedMemory.cpp
  devices/emulated/Fibers.cpp
  devices/emulated/KernelRun.cpp
  devices/emulated/LaneLimits.cpp
  devices/nvidia/Copies.cpp
  devices/nvidia/Cuda.cpp
  devices/nvidia/Images.cpp
  devices/nvidia/LocalPool.cpp
  devices/nvidia/ManagedChunks.cpp
  devices/nvidia/MemoryPool.cpp
  devices/nvidia/NvidiaDevice.cpp
  devices/nvidia/NvidiaLaunches.cpp
  devices/nvidia/NvidiaMemory.cpp
  devices/nvidia/NvidiaQueues.cpp
  devices/nvidia/PinnedMemory.cpp
  devices/nvidia/Programs.cpp
  devices/nvidia/Replays.cpp
  devices/nvidia/Staging.cpp
  devices/nvidia/Stopwatch.cpp
  devices/nvidia/Transfers.cpp
  entry/ClauseApi.cpp
  entry/CompilerCalls.cpp
  entry/CudaFortranCalls.cpp
  entry/DeviceApi.cpp
  entry/Exports.cpp
  entry/HeapCalls.cpp
  entry/KernelCalls.cpp
  entry/LaunchTests.cpp
  entry/MemoryApi.cpp
  entry/QueueApi.cpp
  entry/ToolApi.cpp
  events/Events.cpp
  events/Notify.cpp
  events/Observer.cpp
  events/TimeTable.cpp
  events/Tools.cpp
  managed/Frames.cpp
  managed/ManagedHeap.cpp
  managed/PinnedHeap.cpp
  managed/Slabs.cpp
  sequences/LaunchCatalog.cpp
  sequences/LaunchLine.cpp
  sequences/RuleBook.cpp
  specialize/Helper.cpp
  specialize/KernelCache.cpp
  specialize/LaunchHistory.cpp
  specialize/Specializer.cpp
  tune/SavedData.cpp
  tune/Tuning.cpp
  overlap/CopySwaps.cpp
  overlap/HeldUploads.cpp
  overlap/OwedWait.cpp
  overlap/SlicedKernels.cpp
  overlap/Stores.cpp)
target_compile_options(GangwayRuntime PRIVATE ${runtime_options})
target_compile_definitions(GangwayRuntime
                           PUBLIC GANGWAY_VERSION="${PROJECT_VERSION}")
target_include_directories(GangwayRuntime PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(GangwayRuntime PUBLIC GangwayRelease pthread ${CMAKE_DL_LIBS})
include(mpi/Layer.cmake)

# One object in which only the interface is global, so that none of our names or
# template instances can clash with the program's.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/gangway.o)
add_custom_command(
  OUTPUT ${merged}
  COMMAND ld -r --force-group-allocation -o ${merged}
          $<TARGET_OBJECTS:GangwayRuntime> $<TARGET_FILE:GangwayRelease>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=acc_*
          --keep-global-symbol=__gw_* ${merged}
  DEPENDS GangwayRuntime GangwayRelease $<TARGET_OBJECTS:GangwayRuntime>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(GangwayRuntimeArchive STATIC ${merged})
target_include_directories(GangwayRuntimeArchive
                           INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(GangwayRuntimeArchive INTERFACE pthread ${CMAKE_DL_LIBS})
set_target_properties(GangwayRuntimeArchive
                      PROPERTIES OUTPUT_NAME gangway LINKER_LANGUAGE CXX)

# What a flag adds to a program. It defines `free`, so it is an archive of its
# own, which is linked after the C library.
add_library(GangwayStartup STATIC startup/CudaRoutine.cpp startup/FloatModes.cpp
            startup/ManagedCalls.cpp startup/ManagedFortran.cpp)
target_compile_options(GangwayStartup PRIVATE -O2 -fno-builtin)
set_target_properties(GangwayStartup PROPERTIES OUTPUT_NAME gangway-startup)

add_library(GangwaySerialOpenMp STATIC omp/SerialOpenMp.cpp)
target_compile_options(GangwaySerialOpenMp PRIVATE ${runtime_options})
set_target_properties(GangwaySerialOpenMp PROPERTIES OUTPUT_NAME gangway-omp)

add_library(GangwayOpenMpTarget STATIC omp/Target.cpp Launcher.cpp)
target_include_directories(GangwayOpenMpTarget PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(GangwayOpenMpTarget PRIVATE ${runtime_options})
set_target_properties(GangwayOpenMpTarget PROPERTIES OUTPUT_NAME gangway-omp-target)

set_target_properties(GangwayRuntimeArchive GangwayStartup GangwaySerialOpenMp
                      GangwayOpenMpTarget
                      PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${GANGWAY_LIB_DIR})
foreach(header openacc.h acc_prof.h acc_callback.h accel.h accelmath.h)
  configure_file(${PROJECT_SOURCE_DIR}/include/${header}
                 ${GANGWAY_LIB_DIR}/include/${header} COPYONLY)
endforeach()

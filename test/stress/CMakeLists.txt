find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(name faults fuzz limits outputs saved)
  add_test(NAME stress-${name}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py
                   --bin ${GANGWAY_BIN_DIR})
endforeach()
add_test(NAME stress-programs
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/test/programs/run.py
                 test --sources ${CMAKE_CURRENT_SOURCE_DIR}/programs
                 --bin ${GANGWAY_BIN_DIR})

# A copy of `original`'s code under a sanitizer, for sanitizers.py.
function(sanitize target original sanitizer)
  get_target_property(sources ${original} SOURCES)
  get_target_property(home ${original} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${home}/ REGEX "^[^/]")
  target_sources(${target} PRIVATE ${sources})
  target_compile_options(${target} PRIVATE -O0 -gline-tables-only
                                           -fsanitize=${sanitizer})
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${target} PROPERTY ${property}
                 $<TARGET_PROPERTY:${original},${property}>)
  endforeach()
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON
                                             EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# A sanitizer cannot follow a lane from one stack to another.
set_source_files_properties(
  ${PROJECT_SOURCE_DIR}/src/runtime/devices/emulated/Fibers.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fno-sanitize=all)
find_package(GTest REQUIRED)
foreach(sanitizer address thread)
  add_library(runtime-${sanitizer} STATIC)
  sanitize(runtime-${sanitizer} GangwayRuntime ${sanitizer})
  target_sources(runtime-${sanitizer} PRIVATE $<TARGET_OBJECTS:GangwayRelease>)
  target_compile_options(runtime-${sanitizer} PRIVATE -fno-exceptions -fno-rtti)
  # Headers take most of the time.
  target_precompile_headers(
    runtime-${sanitizer} PRIVATE <algorithm> <atomic> <chrono> <deque>
    <functional> <map> <memory> <mutex> <optional> <set> <span> <string>
    <unordered_map> <vector>)

  add_executable(unit-${sanitizer})
  sanitize(unit-${sanitizer} RuntimeTests ${sanitizer})
  target_link_options(unit-${sanitizer} PRIVATE -fsanitize=${sanitizer})
  target_link_libraries(unit-${sanitizer} PRIVATE runtime-${sanitizer}
                                                  GTest::gtest)
  add_dependencies(unit-${sanitizer} MockCuda RuntimeTestLibrary)
endforeach()
add_custom_target(sanitized DEPENDS unit-address unit-thread)

if(TARGET GangwayFlang)
  foreach(name tree deb)
    add_test(NAME install-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
                                          ${PROJECT_BINARY_DIR})
  endforeach()
  # Both write the build's install_manifest.txt.
  set_tests_properties(install-tree install-deb PROPERTIES RESOURCE_LOCK install)
endif()

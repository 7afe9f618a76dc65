file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gangway_add_passes(GangwayPrepare ${sources})
target_link_libraries(GangwayPrepare PUBLIC GangwayPlan)

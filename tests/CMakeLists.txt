if(AUTOMATA_FUZZERS)
  add_subdirectory(fuzz)
  return()
endif()

find_package(GTest 1.12 REQUIRED CONFIG)
include(GoogleTest)

automata_sources(test_sources support base os net store config workspace undo media model agent tools mcp memory speech
  launcher resident api terminal web edge fuzz)
add_executable(automata-tests ${test_sources})
automata_configure(automata-tests <gmock/gmock.h>)
target_include_directories(automata-tests PRIVATE .)
set_property(SOURCE fuzz/seeds_test.cpp media/pictures_test.cpp
  PROPERTY COMPILE_DEFINITIONS AUTOMATA_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
target_link_libraries(automata-tests PRIVATE automata-terminal automata-web GTest::gmock_main)
gtest_discover_tests(automata-tests DISCOVERY_MODE PRE_TEST)

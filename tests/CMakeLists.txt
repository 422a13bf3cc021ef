if(NOT SMELT_TESTS)
  return()
endif()

enable_testing()
find_package(GTest REQUIRED)

# Left out of the default target, so that ./dev demo builds no tests: build tests/runtime/all.
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/runtime/CMakeLists.txt)
  add_subdirectory(runtime EXCLUDE_FROM_ALL)
endif()
if(NOT APPLE)
  add_subdirectory(metal_standin EXCLUDE_FROM_ALL)
endif()

add_executable(runtime_tests
  context_test.cpp
  cpu_test.cpp
  function_test.cpp
  image_test.cpp
  memory_test.cpp
  pace_test.cpp
  print_format_test.cpp
  queue_test.cpp
  support_test.cpp
  vulkan_test.cpp
  ${PROJECT_SOURCE_DIR}/src/runtime/backend/metal/absent.cpp
)
target_link_libraries(runtime_tests PRIVATE smelt_runtime_objects GTest::gtest_main)
target_precompile_headers(runtime_tests PRIVATE <gtest/gtest.h> <deque> <mutex> <thread>)
set_target_properties(runtime_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME runtime COMMAND runtime_tests)

set(runtime ${PROJECT_SOURCE_DIR}/src/runtime)
add_library(translate_on_load MODULE
  translate_on_load.cpp
  ${runtime}/backend/vulkan/execution_modes.cpp
  ${runtime}/support/failure.cpp
)
target_include_directories(translate_on_load PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(translate_on_load SYSTEM PRIVATE ${SPIRV_INCLUDE_DIR})
target_link_libraries(translate_on_load PRIVATE smelt_image ${CMAKE_DL_LIBS})
set_target_properties(translate_on_load PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

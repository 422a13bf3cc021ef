if(SMELT_METAL_STANDIN)
  # It takes the stand-in's headers and flags, but its classes from the runtime.
  add_executable(mps_scenarios scenarios.mm)
  target_include_directories(mps_scenarios PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(mps_scenarios SYSTEM PRIVATE
    ../metal_standin/include ${GNUSTEP_INCLUDE_DIR})
  target_compile_options(mps_scenarios PRIVATE
    $<TARGET_PROPERTY:smelt_standin,INTERFACE_COMPILE_OPTIONS>)
  target_link_libraries(mps_scenarios PRIVATE
    smelt_runtime_on_standin ${BLOCKS_LIBRARY} ${GNUSTEP_LIBRARY} ${OBJC_LIBRARY})
  set_target_properties(mps_scenarios PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

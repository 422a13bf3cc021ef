# Only translated projects use these sources. They are listed here so that clang-tidy reads them.
if(SMELT_METAL_STANDIN)
  set(support ${PROJECT_SOURCE_DIR}/src/translate/support)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${support}/*.cpp ${support}/*.mm)
  add_library(project_support OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(project_support PRIVATE ${support} ${support}/include)
  target_link_libraries(project_support PRIVATE smelt_runtime_objects smelt_standin)
endif()

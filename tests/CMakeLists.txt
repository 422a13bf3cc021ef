# All are left out of the default target, so that ./dev demo builds none: build tests/FOLDER/all.
if(SMELT_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

if(SMELT_METAL_STANDIN)
  add_subdirectory(metal_standin EXCLUDE_FROM_ALL)
endif()

if(SMELT_TESTS)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  list(FILTER lists EXCLUDE REGEX "/metal_standin/CMakeLists.txt$")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)
  endforeach()
endif()

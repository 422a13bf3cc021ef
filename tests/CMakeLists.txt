# All are left out of the default target, so that ./dev demo builds none: build tests/FOLDER/all.
if(SMELT_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

# For ./dev sanitize. Every part of the runtime, and every test of it, inherits these.
if(SMELT_SANITIZE)
  target_compile_options(smelt_image PUBLIC -fsanitize=${SMELT_SANITIZE}
    -O1 -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
  target_link_options(smelt_image PUBLIC -fsanitize=${SMELT_SANITIZE})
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

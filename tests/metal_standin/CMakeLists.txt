add_subdirectory(shader)

find_path(GNUSTEP_INCLUDE_DIR Foundation/Foundation.h PATH_SUFFIXES GNUstep REQUIRED)
find_library(GNUSTEP_LIBRARY gnustep-base REQUIRED)
find_library(BLOCKS_LIBRARY BlocksRuntime REQUIRED)
# The Objective-C runtime's headers lie among GCC's own, which must not hide Clang's.
file(GLOB gcc_folders /usr/lib/gcc/*/*)
find_library(OBJC_LIBRARY objc HINTS ${gcc_folders} REQUIRED)
cmake_path(GET OBJC_LIBRARY PARENT_PATH gcc_folder)

# Link it to compile and run Objective-C++ against Metal.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp mps/*.cpp api/*.cpp api/*.mm)
add_library(smelt_standin OBJECT ${sources})
target_include_directories(smelt_standin PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(smelt_standin SYSTEM PUBLIC include ${GNUSTEP_INCLUDE_DIR})
set(objc_flags -fblocks -fobjc-runtime=gcc -fconstant-string-class=NSConstantString
  -idirafter${gcc_folder}/include)
target_compile_options(smelt_standin PUBLIC ${objc_flags})
# GNUstep has a _Block_copy of its own, which does not copy C++ objects. The real one goes first.
target_link_libraries(smelt_standin PUBLIC
  smelt_standin_shader ${BLOCKS_LIBRARY} ${GNUSTEP_LIBRARY} ${OBJC_LIBRARY})
set_target_properties(smelt_standin PROPERTIES CXX_VISIBILITY_PRESET hidden)

# What ./dev on metal puts in the place of libsmelt.
smelt_add_runtime(smelt_runtime_on_standin ${SMELT_METAL_SOURCES})
target_link_libraries(smelt_runtime_on_standin PRIVATE smelt_standin)
target_link_options(smelt_runtime_on_standin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(smelt_runtime_on_standin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/metal_standin)

if(SMELT_TESTS)
  file(GLOB sources CONFIGURE_DEPENDS tests/*.mm)
  add_executable(standin_tests ${sources})
  target_link_libraries(standin_tests PRIVATE smelt_standin GTest::gtest_main)
  set_target_properties(standin_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME metal_standin COMMAND standin_tests)
endif()

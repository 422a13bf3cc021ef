cmake_minimum_required(VERSION 3.25)
# Metal Shading Language 3.2 came with macOS 15.
set(CMAKE_OSX_DEPLOYMENT_TARGET 15.0 CACHE STRING "The oldest macOS to run on")
include(cmake/prerequisites.cmake)
project(Smelt VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-designated-field-initializers)
# A package can give a system header a new date, and ccache would go on serving the old one's PCH.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  list(APPEND CMAKE_CXX_COMPILE_OPTIONS_CREATE_PCH -Xclang -fno-pch-timestamp)
endif()
if(APPLE)
  # With modules on, as in C++20, the macOS 27 SDK's <math.h> leaves libc++ 22's <float.h> empty.
  add_compile_options(-fno-cxx-modules)
  set(SMELT_ORIGIN @loader_path) # The dynamic linker's word for a program's own folder.
else()
  set(SMELT_ORIGIN $ORIGIN)
  # DT_RUNPATH, so that LD_LIBRARY_PATH can select another runtime.
  add_link_options(LINKER:--enable-new-dtags)
endif()

# The build folder is shaped like a toolkit: bin/, include/, lib/ and share/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
include(cmake/headers.cmake)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/share/smelt)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tests/cases ${PROJECT_BINARY_DIR}/share/smelt/selftest SYMBOLIC)

include(cmake/llvm.cmake)

add_subdirectory(src/image)
add_subdirectory(src/device)
add_subdirectory(src/compiler)
add_subdirectory(src/compiler/frontend)
add_subdirectory(src/runtime)
add_subdirectory(src/loader)
add_subdirectory(src/tools)
add_subdirectory(src/translate)
add_subdirectory(src/libs)
include(cmake/toolkit.cmake)
if(SMELT_PYTHON)
  add_subdirectory(python) # After all else that is installed.
endif()
add_subdirectory(tests)

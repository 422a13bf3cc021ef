# Finds LLVM and Clang 22. Tools come from the package's own folder, never from PATH, where Swift
# and Xcode each put a clang of their own.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
find_package(LLVM 22.1 REQUIRED CONFIG
  HINTS /usr/lib/llvm-22 /opt/homebrew/opt/llvm@22 /usr/local/opt/llvm@22 ${compiler_folder}/..)

set(SMELT_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++)

add_library(smelt_llvm INTERFACE)
target_include_directories(smelt_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(smelt_llvm INTERFACE LLVM)

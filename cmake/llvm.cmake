# Finds LLVM and Clang 22. Tools come from the package's own folder, never from PATH, where Swift
# and Xcode each put a clang of their own.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
find_package(LLVM 22.1 QUIET CONFIG HINTS ${SMELT_LLVM_FOLDERS} ${compiler_folder}/..)
smelt_require("${LLVM_FOUND}" "the headers of LLVM 22")
foreach(header clang/AST/Decl.h CLI/CLI.hpp toml++/toml.h vulkan/vulkan.h spirv/unified1/spirv.hpp)
  find_path(header_folder ${header} HINTS ${LLVM_INCLUDE_DIRS} NO_CACHE)
  smelt_require("${header_folder}" "<${header}>")
  unset(header_folder)
endforeach()

set(SMELT_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++)

add_library(smelt_llvm INTERFACE)
target_include_directories(smelt_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(smelt_llvm INTERFACE LLVM)

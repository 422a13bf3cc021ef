find_path(SMELT_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp lower/*.cpp ptx/*.cpp shader/*.cpp emit/*/*.cpp)
add_library(smelt_compiler STATIC ${sources})
target_include_directories(smelt_compiler PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(smelt_compiler SYSTEM PRIVATE ${SMELT_SPIRV_INCLUDE_DIR})
target_link_libraries(smelt_compiler PUBLIC smelt_llvm smelt_image)
target_precompile_headers(smelt_compiler PRIVATE
  <llvm/ADT/MapVector.h> <llvm/ADT/PostOrderIterator.h> <llvm/ADT/SetVector.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PatternMatch.h> <llvm/Support/Error.h>)

add_executable(smelt-opt ${PROJECT_SOURCE_DIR}/src/tools/smelt_opt.cpp)
target_link_libraries(smelt-opt PRIVATE smelt_compiler)

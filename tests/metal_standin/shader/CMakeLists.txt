find_library(SMELT_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_library(SMELT_BOOST_CONTEXT_LIBRARY boost_context REQUIRED)
find_program(SMELT_STANDIN_LINKER ld REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(include_folder "STANDIN_INCLUDE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/include\"")

file(GLOB compiler_sources CONFIGURE_DEPENDS compiler/*.cpp)
add_executable(standin_shader_compiler ${compiler_sources})
target_include_directories(standin_shader_compiler PRIVATE ..)
target_link_libraries(standin_shader_compiler PRIVATE smelt_llvm ${SMELT_CLANG_LIBRARY})
target_compile_definitions(standin_shader_compiler PRIVATE
  ${include_folder} "STANDIN_LINKER=\"${SMELT_STANDIN_LINKER}\"")
# Nearly all of its time is spent inside LLVM's libraries, so it may as well build quickly. Its
# unoptimised copies of inline functions must not replace theirs.
target_compile_options(standin_shader_compiler PRIVATE -O0 -fvisibility-inlines-hidden)
target_precompile_headers(standin_shader_compiler PRIVATE
  <clang/AST/ASTContext.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)

# A sanitizer's build borrows the ordinary one's compiler and cache.
if(SMELT_ORDINARY_BUILD)
  set(tools ${SMELT_ORDINARY_BUILD}/tests/metal_standin/shader)
else()
  set(tools ${CMAKE_CURRENT_BINARY_DIR})
endif()

file(GLOB runner_sources CONFIGURE_DEPENDS runner/*.cpp)
add_library(smelt_standin_shader STATIC ${runner_sources})
target_include_directories(smelt_standin_shader PUBLIC ..)
target_link_libraries(smelt_standin_shader PRIVATE
  ${SMELT_BOOST_CONTEXT_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(smelt_standin_shader PRIVATE ${include_folder}
  "STANDIN_COMPILER=\"${tools}/standin_shader_compiler\""
  "STANDIN_CACHE_FOLDER=\"${tools}/cache\"")
set_target_properties(smelt_standin_shader PROPERTIES CXX_VISIBILITY_PRESET hidden)
if(NOT SMELT_ORDINARY_BUILD)
  add_dependencies(smelt_standin_shader standin_shader_compiler)
endif()

if(SMELT_TESTS)
  find_package(GTest REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/*.cpp)
  add_executable(standin_shader_tests ${test_sources})
  target_link_libraries(standin_shader_tests PRIVATE smelt_standin_shader GTest::gtest_main)
  target_compile_options(standin_shader_tests PRIVATE -O0)
  target_precompile_headers(standin_shader_tests PRIVATE <gtest/gtest.h>)
  add_test(NAME standin_shader COMMAND standin_shader_tests)
endif()

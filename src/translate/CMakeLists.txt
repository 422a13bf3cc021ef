find_package(tomlplusplus REQUIRED CONFIG)

# What lies in a folder named support is copied into translated projects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "(^|/)support/")
add_library(smelt_translate STATIC ${sources})
target_link_libraries(smelt_translate PUBLIC smelt_driver PRIVATE tomlplusplus::tomlplusplus)
target_include_directories(smelt_translate PRIVATE ${PROJECT_SOURCE_DIR}/include)
# The time goes to Clang's library, so optimising this code further would only slow the build.
target_compile_options(smelt_translate PRIVATE -O1)
target_precompile_headers(smelt_translate PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/DynamicRecursiveASTVisitor.h> <clang/AST/ExprCXX.h> <clang/AST/RecordLayout.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h> <llvm/IR/Module.h>
  <llvm/Support/VirtualFileSystem.h> <filesystem> <map> <set>)
# These need none of it, and clang-tidy would read it all the same.
set_source_files_properties(config.cpp inputs.cpp output.cpp report.cpp source_files.cpp
  metal/library.cpp metal/names.cpp metal/support_header.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Reading Clang's headers takes longer than these files do, so they are built and linted as one.
set_target_properties(smelt_translate PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
file(GLOB swift_host swift/host/*.cpp)
set_source_files_properties(${swift_host} PROPERTIES UNITY_GROUP swift_host)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_BINARY_DIR}/share/smelt/LICENSE SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/share/smelt/src SYMBOLIC)
foreach(folder image libs runtime translate/support translate/swift/support)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/${folder}/ DESTINATION share/smelt/src/${folder})
endforeach()

// Without -rdc, nvcc gives a file its own copy of an `extern` device variable that it does not
// define.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace smelt {

/// It must come before the code generator.
std::unique_ptr<clang::ASTConsumer> createExternDefiner(clang::CompilerInstance& compiler);

}  // namespace smelt

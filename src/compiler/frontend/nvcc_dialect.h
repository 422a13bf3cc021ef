// Makes Clang accept the declarations that nvcc accepts, with nvcc's meaning.
#pragma once

#include <memory>

#include <clang/Basic/Diagnostic.h>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace smelt {

/// Call this once the preprocessor exists, and before the parser runs.
void adoptNvccDialect(clang::CompilerInstance& compiler);

/// The part of the dialect that must see each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> createDialectConsumer();

/// For errors that have no flag, and after which Clang carries on as nvcc does.
void lowerError(clang::DiagnosticsEngine& engine, unsigned error, clang::diag::Severity severity);

}  // namespace smelt

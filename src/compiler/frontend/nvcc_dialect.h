// Makes Clang accept the declarations that nvcc accepts, with nvcc's meaning.
#pragma once

#include <memory>

#include <clang/Basic/Diagnostic.h>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class FunctionDecl;
}  // namespace clang

namespace smelt {

/// Call this once the preprocessor exists, and before the parser runs.
void adoptNvccDialect(clang::CompilerInstance& compiler);

/// The part of the dialect that must see each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> createDialectConsumer();

/// Without -rdc, nvcc gives a file its own copy of an `extern` device variable that it does not
/// define. This too must come before the code generator.
std::unique_ptr<clang::ASTConsumer> createExternDefiner(clang::CompilerInstance& compiler);

/// Makes a host function __host__ __device__, as Clang does with a constexpr one.
void allowOnBothSides(clang::FunctionDecl& function);

/// For errors that have no flag, and after which Clang carries on as nvcc does.
void lowerError(clang::DiagnosticsEngine& engine, unsigned error, clang::diag::Severity severity);

}  // namespace smelt

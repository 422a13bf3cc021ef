// Makes Clang accept the declarations that nvcc accepts, with nvcc's meaning.
#pragma once

namespace clang {
class CompilerInstance;
}  // namespace clang

namespace smelt {

/// Call this once the preprocessor exists, and before the parser runs.
void adoptNvccDialect(clang::CompilerInstance& compiler);

}  // namespace smelt

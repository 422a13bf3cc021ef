// nvcc parses the preprocessor's output, so `#define UNROLL #pragma unroll` works there.
#pragma once

namespace clang {
class Preprocessor;
}  // namespace clang

namespace smelt {

/// Gives each such macro the meaning of `_Pragma("unroll")`.
void allowPragmasInMacros(clang::Preprocessor& preprocessor);

}  // namespace smelt

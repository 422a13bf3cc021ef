#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}  // namespace clang

namespace smelt {

/// Defined in the device pass of a build with --check.
inline constexpr const char* checksMacro = "__SMELT_CHECKS__";

/// For `*(float4*)&array[i]` Clang assumes only the alignment that it can see, but a GPU needs that
/// of the type, and so the checker must learn it. This hides the source of each such cast.
std::unique_ptr<clang::ASTConsumer> createCastAligner();

}  // namespace smelt

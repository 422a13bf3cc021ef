// nvcc lets device code name std::declval, which is never called. To Clang it is a host function.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}  // namespace clang

namespace smelt {

/// Makes std::declval __host__ __device__ as soon as the library has declared it.
std::unique_ptr<clang::ASTConsumer> createDeclvalAdapter();

}  // namespace smelt

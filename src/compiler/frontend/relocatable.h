// Clang compiles each file as a whole program. With -rdc, these give its symbols back the linkage
// that the source gave them. Clang's own mode for this registers kernels through NVIDIA's linker.
#pragma once

#include <memory>
#include <string>

#include "compiler/frontend/clang_pass.h"

namespace clang {
class ASTConsumer;
}  // namespace clang

namespace smelt {

/// The initial value of a __managed__ variable goes by the variable's name and this.
inline constexpr llvm::StringLiteral managedSuffix = ".managed";

/// Goes ahead of the device's code generator, and makes it emit the __host__ __device__ functions
/// that other files may call.
std::unique_ptr<clang::ASTConsumer> createFunctionExporter();

/// For both passes, parsed and unoptimised. Returns an id of the file, which it has added to the
/// names of its private kernels and variables. That is `id`, or else a hash.
std::string makeRelocatable(ClangPass& host, ClangPass& device, std::string id = {});

/// The same for a module of the driver API, which has no host code.
void makeRelocatable(ClangPass& device);

}  // namespace smelt

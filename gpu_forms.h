// From a module that is lowered for all targets to each kernel's forms for GPUs.
#pragma once

#include "compiler/lower/context.h"
#include "compiler/shader/ir.h"

namespace smelt {

enum class SharedPlace : uint8_t { OnChip, Workspace };

/// The structured IR of a module that is lowered for `target`, as its emitter takes it.
llvm::Expected<shader::Module> buildShaders(llvm::Module& module, const lower::Target& target,
                                            SharedPlace place = SharedPlace::OnChip);

/// Completes `code` with the kernel in the target's language.
void emitShader(const shader::Function& kernel, const lower::Target& target, image::Code& code);

/// Adds to each of the image's kernels its forms for Vulkan and Metal, best first.
llvm::Error addGpuForms(const llvm::Module& module, const lower::Context& context,
                        image::Image& image);

}  // namespace smelt

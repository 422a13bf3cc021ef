// Emits accesses, and what orders them, in Vulkan's memory model or, for MoltenVK, in GLSL's.
#pragma once

#include "compiler/emit/spirv/body.h"

namespace smelt::spirv {

/// Returns the result, or 0 for a store.
Id emitAccess(Body& body, const shader::Instruction& access);

Id emitArgument(Body& body, const shader::Instruction& argument);

/// For a Fence, Barrier or WarpBarrier.
void emitBarrier(Body& body, const shader::Instruction& barrier);

}  // namespace smelt::spirv

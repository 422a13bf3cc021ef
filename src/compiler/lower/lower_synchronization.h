#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Chooses the cheapest way in which the target gives a kernel's barriers, warp operations and
/// spin loops their CUDA meaning: the hardware's own operations, an exchange through shared
/// memory, or the resumable form. What is left waits for all active lanes, whatever its mask.
/// Loops must be in simplified, closed form, with no switch.
void lowerSynchronization(llvm::Function& function, Context& context);

/// Whether `lowerSynchronization` would choose the resumable form.
bool needsResumableForm(llvm::Function& kernel, const Target& target);

}  // namespace smelt::lower

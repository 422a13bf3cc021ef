#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Spells out the integer intrinsics that shading languages lack. What stays is minimum and
/// maximum, and counting and reversing the bits of a 32-bit word. Also expands divisions of more
/// than 64 bits.
void expandIntegerIntrinsics(llvm::Function& function, Context& context);

}  // namespace smelt::lower

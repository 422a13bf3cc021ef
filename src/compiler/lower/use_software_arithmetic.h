#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Calls the device library for what the target cannot compute exactly: float division and square
/// root, fused multiply-add, and conversions between floats and integers of more than 64 bits.
void useSoftwareArithmetic(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// On a GPU, does arithmetic on 8- and 16-bit integers in 32 bits. NVIDIA's Vulkan driver gets
/// some of it wrong: it swaps the bytes of any 16-bit number to 0, and takes the most negative
/// one's negation for positive.
void widenNarrowArithmetic(llvm::Function& function, Context& context);

}  // namespace smelt::lower

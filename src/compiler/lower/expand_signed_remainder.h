#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Computes a signed remainder from the quotient. Vulkan leaves it undefined for negative
/// operands, and Apple's compiler gets it wrong.
void expandSignedRemainder(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Keeps an integer of a width that no machine has, such as the 24 bits of a copied uchar3,
/// zero-extended in 32 bits or in a multiple of 64.
llvm::Error promoteOddIntegers(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Computes with integers of more than 64 bits in 64-bit limbs, the lowest first.
llvm::Error splitWideIntegers(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Makes all extern __shared__ arrays one variable. They name the same memory, and LLVM would take
/// it that differently named ones never overlap.
void mergeDynamicShared(llvm::Module& module, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Gives the kernel's __shared__ variables offsets in one array. The dynamic part follows them, and
/// every `extern __shared__` array names its start.
void layoutShared(llvm::Function& function, Context& context);

/// The __shared__ variables that the kernel uses. The dynamic ones are declarations.
llvm::SmallVector<llvm::GlobalVariable*> sharedVariables(llvm::Function& kernel);

/// The size of the __shared__ variables that the kernel uses.
uint64_t staticSharedBytes(llvm::Function& kernel);

}  // namespace smelt::lower

// Runs recursive functions on a stack of their own.
#pragma once

#include <llvm/IR/Function.h>

namespace smelt::lower {

/// Returns a new function that does what `entry` does, and calls none of `set`.
llvm::Function* runOnCallStack(llvm::Function& entry, llvm::ArrayRef<llvm::Function*> set,
                               uint32_t stackBytes);

}  // namespace smelt::lower

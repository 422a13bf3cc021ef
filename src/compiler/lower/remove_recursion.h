#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Keeps the inliner from unrolling functions that call themselves, directly or not.
void keepRecursiveCalls(llvm::Module& module, Context& context);

/// Replaces each set of functions that call one another by functions that can be inlined: all the
/// bodies side by side, and a stack in local memory. A call saves the values that outlive it and
/// jumps to the callee's body; a return jumps back. A thread that runs out of stack fails.
void removeRecursion(llvm::Module& module, Context& context);

}  // namespace smelt::lower

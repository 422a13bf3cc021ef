// To LLVM, __restrict__ means that no call touches the memory, a barrier included, so it misses
// what other threads write through their copies of the pointer. nvcc may miss it too, but a program
// that works there must not depend on which optimisations happen here. These passes withdraw the
// promise from functions that synchronise.
#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// For device functions, before inlining turns the promise into metadata.
void dropRestrictInFunctions(llvm::Module& module, Context& context);

/// For kernels, after inlining. A pointer through which nothing is written keeps its promise.
void dropRestrictInKernels(llvm::Module& module, Context& context);

}  // namespace smelt::lower

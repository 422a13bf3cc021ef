#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Leaves only the relaxed atomic operations that the target has. Stronger orderings become
/// fences, other operations become compare-and-swap loops on a whole word, and those on a thread's
/// own memory become plain accesses.
void expandAtomics(llvm::Function& function, Context& context);

/// Makes an atomic access relaxed, and keeps its ordering with fences.
void orderWithFences(llvm::Instruction& access);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Moves into one array, the pool, each local variable whose address may mix with other addresses.
/// Any other keeps an array of its own, which a driver can more easily hold in registers.
void poolLocals(llvm::Function& function, Context& context);

/// The array into which a pointer to local memory leads, once poolLocals has run.
llvm::Value* localArrayOf(llvm::Function& function, llvm::Value* pointer);

}  // namespace smelt::lower

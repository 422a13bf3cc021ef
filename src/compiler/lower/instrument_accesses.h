// For --check: has each access ask the checker first. Without that option these do nothing.
#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Hides the pointer of each access that may be faulty behind a mark, so that LLVM can neither
/// delete the access nor draw conclusions from it.
void markAccesses(llvm::Function& function, Context& context);

/// Removes the marks that inlining has shown to be needless, and turns what they kept in memory
/// into values.
llvm::Error promoteSafeLocals(llvm::Module& module, Context& context);

/// Turns each mark, and each malloc and free, into a call of the checker. An access that the
/// checker refuses goes to the harmless address that it gives instead.
void instrumentAccesses(llvm::Function& function, Context& context);

}  // namespace smelt::lower

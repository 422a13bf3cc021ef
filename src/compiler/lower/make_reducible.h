#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Gives each cycle that has several entries a single header, which passes control on to the entry
/// that was meant. LLVM's fix-irreducible will not do: in version 22 it drops a phi's value when a
/// block branches to two entries and only one of those edges is redirected.
void makeReducible(llvm::Function& function, Context& context);

}  // namespace smelt::lower

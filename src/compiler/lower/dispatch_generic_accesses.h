#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Where a pointer may lead into several kinds of memory, tests it and branches to one copy of the
/// access for each kind.
void dispatchGenericAccesses(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// For a target with no 64-bit atomics: makes each an ordinary update under a lock.
llvm::Error lockWideAtomics(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// No device promises that blocks run at the same time, so a block cannot wait for the others.
/// Instead it saves its state and ends, and the runtime launches the next phase (image::GridPhase).
llvm::Error splitAtGridSyncs(llvm::Module& module, Context& context);

}  // namespace smelt::lower

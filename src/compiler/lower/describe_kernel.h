#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Records what the runtime must know of a kernel on any device: its name, its launch bound, the
/// memory that it declares and whether it uses the log. Refuses more memory than CUDA allows.
llvm::Error describeKernel(llvm::Function& function, Context& context);

}  // namespace smelt::lower

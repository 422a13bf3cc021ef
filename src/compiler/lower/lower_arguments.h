#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Lays a kernel's parameters out in the argument block, after the launch header, and reads them
/// from there, as it does the grid's size and the addresses of the log and the heap. Records the
/// layout.
llvm::Error lowerArguments(llvm::Function& function, Context& context);

}  // namespace smelt::lower

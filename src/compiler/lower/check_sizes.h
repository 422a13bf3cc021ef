#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Reports what would take all of the machine's memory to compile, before any is spent on it: a
/// kernel that inlining would make huge, a huge vector, or a huge variable.
llvm::Error checkSizes(llvm::Module& module, Context& context);

}  // namespace smelt::lower

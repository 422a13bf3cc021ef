#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Reports, at its line, the first construct that survived optimisation and that no later pass can
/// lower: inline PTX, a function or variable that is defined nowhere, a variable-length array.
llvm::Error checkSupported(llvm::Function& function, Context& context);

}  // namespace smelt::lower

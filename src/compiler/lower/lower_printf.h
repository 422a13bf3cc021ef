#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Turns Clang's vprintf(format, packed arguments) into the device library's __smelt_printf, which
/// takes one 64-bit slot for each argument and is told which of them are pointers.
llvm::Error lowerPrintf(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Turns pointers into integers, and gives each access the form that Address describes. A pointer
/// that always leads into one array becomes a 32-bit offset. Any other becomes 64 bits: a device
/// address, or an offset under a tag that no device address has. Each access must reach one kind
/// of memory.
llvm::Error flattenPointers(llvm::Function& function, Context& context);

}  // namespace smelt::lower

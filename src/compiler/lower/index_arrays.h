#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Makes each offset into shared or local memory count values of the type accessed, and gives each
/// local array that type. Every access gets an address instruction of its own.
void indexArrays(llvm::Function& function, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Makes all accesses to an array move one type: each local array, and shared memory on a target
/// without views. Where they differ, they move words.
void unifyArrayTypes(llvm::Function& function, Context& context);

}  // namespace smelt::lower

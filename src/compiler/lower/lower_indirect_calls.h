#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Replaces each function's address by a number, and each call through a pointer by a switch over
/// the functions that it may reach. The number comes from the name, so files agree on it. Virtual
/// calls are recognised as Clang emits them, so this runs before any optimisation.
void lowerIndirectCalls(llvm::Module& module, Context& context);

}  // namespace smelt::lower

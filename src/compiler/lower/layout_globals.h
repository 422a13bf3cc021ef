#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Puts all __device__ and __constant__ variables and constant data into one segment, described in
/// Context::globals, and addresses them from the segment's base in the launch header.
llvm::Error layoutGlobals(llvm::Module& module, Context& context);

bool startsAsZero(const llvm::GlobalVariable* variable);

}  // namespace smelt::lower

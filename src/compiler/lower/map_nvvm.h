#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Gives NVIDIA's operations a target-neutral form: NVVM intrinsics become primitives or fences,
/// and what LLVM leaves undefined but NVIDIA's hardware does not (a float too large for an integer,
/// a trap) gets the hardware's meaning. An unknown intrinsic is left for checkSupported to report.
void mapNvvm(llvm::Function& function, Context& context);

}  // namespace smelt::lower

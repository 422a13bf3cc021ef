#pragma once

#include "compiler/emit/cpu/function.h"

namespace smelt::cpu {

/// Emits an image::CpuKernel: the loops over blocks, and over each block's groups of threads.
llvm::Function* emitKernel(Output& output, const shader::Function& kernel);

}  // namespace smelt::cpu

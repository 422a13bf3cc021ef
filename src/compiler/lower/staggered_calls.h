// Finds warp operations and barriers that threads are meant to reach at different times.
#pragma once

#include "compiler/lower/divergence.h"

namespace smelt::lower {

/// Whether the code shows that lanes skip one of `calls` only to make a like call, with the same
/// constant mask, before any barrier:
///
///     if (lane < 16) shuffle(all);          for (round = 0; round < 2; ++round)
///     work();                        or       if (lane % 2 == round) shuffle(all);
///     if (lane >= 16) shuffle(all);
///
/// Most branches that may part a warp never do, so those that only may are not enough.
bool hasStaggeredCalls(llvm::ArrayRef<llvm::CallInst*> calls, const Divergence& inWarp);

/// Whether a test of their index makes threads skip one of `barriers`, and go on to another:
///
///     if (threadIdx.x < 128) { ...; __syncthreads(); ... }
///     __syncthreads();
bool hasStaggeredBarriers(llvm::ArrayRef<llvm::CallInst*> barriers, const Divergence& inBlock);

}  // namespace smelt::lower

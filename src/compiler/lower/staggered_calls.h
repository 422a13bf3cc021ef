// Finds warp operations that lanes are meant to reach at different times.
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

}  // namespace smelt::lower

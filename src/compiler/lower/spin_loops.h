// Finds the loops in which a thread waits for another thread's write.
#pragma once

#include "compiler/lower/loop_facts.h"

namespace smelt::lower {

/// The loops with no barrier and no bound on their rounds that branch on what they poll: a place
/// that they read in the same way each round, and that other threads may change.
llvm::SmallVector<llvm::Loop*> findSpinLoops(LoopFacts& facts);

}  // namespace smelt::lower

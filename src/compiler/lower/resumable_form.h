// Runs a kernel's threads as coroutines, for what lockstep and hardware barriers cannot do.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace smelt::lower {

/// Cuts the kernel at each barrier, warp operation and round of a spin loop, and wraps the pieces
/// in a loop that every thread of the block runs to the end:
///
///     before;               loop {
///     barrier();      =>      if (resumed) switch (place) {
///     after;                    case 0: before; place = 1; stop at a barrier; break;
///                               case 1: after; stop for good; break;
///                             }
///                             resumed = schedule(stop), or return if all have stopped for good;
///                           }
///
/// `slots` points to one schedule::Slot for each thread.
void makeResumable(llvm::Function& kernel, const llvm::LoopInfo& loops,
                   llvm::ArrayRef<llvm::Loop*> spinLoops, llvm::Instruction& slots);

}  // namespace smelt::lower

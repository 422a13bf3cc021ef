// Emits a structured function so that it runs several threads at once, under a mask.
#pragma once

#include "compiler/emit/cpu/output.h"

namespace smelt::cpu {

/// The positions of ThreadGroup::function's parameters.
struct GroupParameter {
  enum : unsigned {
    Worker,
    Mask,
    Frame,  ///< This and the next are as for splitAtPauses.
    Pause,
    LeftInRow,                     ///< Threads, for a span.
    Rank,                          ///< Of the thread in lane 0.
    ThreadIndex,                   ///< Its x, y and z, if the group stays in a row.
    BlockIndex = ThreadIndex + 3,  ///< x, y and z.
    Count = BlockIndex + 3,
  };
};

/// The code that runs one group of a block's threads.
struct ThreadGroup {
  llvm::Function* function;            ///< Returns as splitAtPauses says.
  std::optional<uint64_t> frameBytes;  ///< If it pauses.
};

ThreadGroup emitThreadGroup(Output& output, const shader::Function& kernel, unsigned width);

/// The function takes a group's parameters. It runs the whole groups that fit in the span that
/// starts there, and returns how many threads those were.
llvm::Function* emitSpan(Output& output, const shader::Function& kernel);

}  // namespace smelt::cpu

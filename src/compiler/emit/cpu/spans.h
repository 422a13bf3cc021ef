// A span is a stretch of a row along which no test of an index changes its answer and no index
// wraps around, such as the inside of a stencil's row. Its code needs no masks and no checks.
#pragma once

#include "compiler/emit/cpu/values.h"

namespace smelt::cpu {

struct SteadyValues {
  /// All that follows from the arguments and the thread's position alone, in order.
  std::vector<const shader::Instruction*> inputs;
  /// Among those, the extensions of a rising index, and its comparisons with a fixed value.
  std::vector<const shader::Instruction*> values;
};

/// For a kernel whose rows can be joined.
SteadyValues findSteadyValues(const shader::Function& kernel, unsigned width);

/// The threads in the span that starts at lane 0, or fewer. `values` must hold the inputs.
llvm::Value* measureSpan(Values& values, const SteadyValues& steady);

}  // namespace smelt::cpu

#pragma once

#include "compiler/emit/cpu/values.h"

namespace smelt::cpu {

/// Emits an instruction whose result depends on its operands alone. Inactive lanes hold anything,
/// so no operand makes it trap or yield poison.
llvm::Value* emitArithmetic(Values& values, const shader::Instruction& instruction);

/// For an instruction that has an exact stride, the value in lane 0.
llvm::Value* emitFirstLane(Values& values, const shader::Instruction& instruction);

}  // namespace smelt::cpu

#pragma once

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

/// Emits an instruction whose result depends on its operands alone. Inactive lanes hold anything,
/// so no operand makes it trap or yield poison.
llvm::Value* emitArithmetic(Lanes& lanes, const shader::Instruction& instruction);

}  // namespace smelt::cpu

// Finds where each lane of a load, store or atomic operation points.
#pragma once

#include "compiler/emit/cpu/values.h"

namespace smelt::cpu {

/// Emits a load, store or atomic operation for the active lanes. Returns null for a store.
llvm::Value* emitAccess(Values& values, const shader::Instruction& access);

/// Each lane's `value` from lane `source`, or zero if that is inactive.
llvm::Value* emitShuffle(Lanes& lanes, llvm::Value* value, llvm::Value* source);

}  // namespace smelt::cpu

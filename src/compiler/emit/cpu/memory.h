#pragma once

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

/// Emits a load, store or atomic operation for the active lanes. Returns null for a store.
llvm::Value* emitAccess(Lanes& lanes, const Processor& processor,
                        const shader::Instruction& access);

/// For a value and a source lane that both vary.
llvm::Value* emitShuffle(Lanes& lanes, const Processor& processor, llvm::Value* value,
                         llvm::Value* source);

}  // namespace smelt::cpu

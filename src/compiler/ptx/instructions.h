// The meaning of PTX's instructions, by family. Each function returns false for an opcode that is
// not of its family.
#pragma once

#include "compiler/ptx/operation.h"

namespace smelt::ptx {

bool translateIntegerArithmetic(Operation& operation);
bool translateBits(Operation& operation);
bool translateFloatArithmetic(Operation& operation);
/// Moves, comparisons, selections and conversions.
bool translateData(Operation& operation);
bool translateMemory(Operation& operation);
/// Barriers, warp operations, and the end of a thread.
bool translateCollective(Operation& operation);
bool translateVideo(Operation& operation);

/// A register such as %laneid; null if there is none by that name.
llvm::Value* readSpecialRegister(llvm::IRBuilder<>& builder, const Operand& name);

/// What .ftz does to a float; any other value is left alone.
llvm::Value* flushSubnormal(llvm::IRBuilder<>& builder, llvm::Value* value);

/// What .sat does to a real number.
llvm::Value* clampToUnit(llvm::IRBuilder<>& builder, llvm::Value* value);

/// What .sat does to a signed integer that is wider than `type`.
llvm::Value* clampToRange(llvm::IRBuilder<>& builder, llvm::Value* value, Type type);

/// How the device library spells the rounding mode that the instruction names, such as "rd" for
/// .rm; empty if it names none.
llvm::StringRef takeRounding(Operation& operation);

using Translation = std::pair<llvm::StringRef, void (*)(Operation&)>;

inline bool translateWith(llvm::ArrayRef<Translation> family, Operation& operation) {
  for (const auto& [name, translate] : family) {
    if (name != operation.name()) continue;
    translate(operation);
    return true;
  }
  return false;
}

}  // namespace smelt::ptx

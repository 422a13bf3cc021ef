// Small conveniences that many passes share.
#pragma once

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace smelt::lower {

/// A snapshot of the function's instructions of one kind, which stays valid while they change.
template <class Kind = llvm::Instruction>
llvm::SmallVector<Kind*> collect(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

/// A snapshot of the reachable instructions, each after its operands unless it is a phi.
inline llvm::SmallVector<llvm::Instruction*> collectInOrder(llvm::Function& function) {
  llvm::SmallVector<llvm::Instruction*> found;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    llvm::append_range(found, llvm::make_pointer_range(*block));
  }
  return found;
}

/// Erases instructions that nothing uses but one another.
inline void eraseAll(llvm::ArrayRef<llvm::Instruction*> instructions) {
  for (llvm::Instruction* instruction : instructions) instruction->dropAllReferences();
  for (llvm::Instruction* instruction : instructions) instruction->eraseFromParent();
}

/// Erases `old`. Its users, if it has any, get `replacement`.
inline void replace(llvm::Instruction& old, llvm::Value* replacement) {
  if (!old.getType()->isVoidTy()) {
    if (llvm::isa<llvm::Instruction>(replacement) && !replacement->hasName()) {
      replacement->takeName(&old);
    }
    old.replaceAllUsesWith(replacement);
  }
  old.eraseFromParent();
}

/// Replaces each instruction for which `expand(builder, instruction)` returns a value.
template <class Kind = llvm::Instruction, class Expand>
void replaceEach(llvm::Function& function, Expand expand) {
  for (Kind* instruction : collect<Kind>(function)) {
    llvm::IRBuilder<> builder(instruction);
    if (llvm::Value* replacement = expand(builder, *instruction)) {
      replace(*instruction, replacement);
    }
  }
}

/// Calls a function of the device library, which the next linkDeviceLibrary brings in.
inline llvm::CallInst* callLibrary(llvm::IRBuilderBase& builder, const llvm::Twine& name,
                                   llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name.str(), llvm::FunctionType::get(result, types, false)),
      arguments);
}

inline llvm::Value* asInteger(llvm::IRBuilderBase& builder, llvm::Value* value) {
  const llvm::DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  return builder.CreateBitOrPointerCast(
      value, builder.getIntNTy(layout.getTypeSizeInBits(value->getType())));
}

/// The bits of `value` as a `type` of the same size.
inline llvm::Value* reinterpret(llvm::IRBuilderBase& builder, llvm::Value* value,
                                llvm::Type* type) {
  if (value->getType() == type) return value;
  return builder.CreateBitOrPointerCast(asInteger(builder, value), type);
}

/// The bits of the integer `value` from `firstBit` upwards, as a `type`.
inline llvm::Value* extractBits(llvm::IRBuilderBase& builder, llvm::Value* value, uint64_t firstBit,
                                llvm::Type* type) {
  const llvm::DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  if (firstBit != 0) value = builder.CreateLShr(value, firstBit);
  value = builder.CreateZExtOrTrunc(value, builder.getIntNTy(layout.getTypeSizeInBits(type)));
  return builder.CreateBitOrPointerCast(value, type);
}

/// The bits of `pieces` side by side, the first lowest, as a `type`.
inline llvm::Value* joinBits(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> pieces,
                             llvm::Type* type) {
  const llvm::DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  llvm::Type* wide = builder.getIntNTy(layout.getTypeSizeInBits(type));
  llvm::Value* whole = nullptr;
  uint64_t position = 0;
  for (llvm::Value* piece : pieces) {
    llvm::Value* bits = builder.CreateZExtOrTrunc(asInteger(builder, piece), wide);
    whole = position == 0 ? bits : builder.CreateOr(whole, builder.CreateShl(bits, position));
    position += layout.getTypeSizeInBits(piece->getType());
  }
  return builder.CreateBitOrPointerCast(whole, type);
}

/// Whether every target has integers of this many bits.
inline bool isMachineWidth(unsigned bits) {
  return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

/// Whether this is a type of the structured IR.
inline bool isMachineScalar(const llvm::Type* type) {
  return type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && isMachineWidth(type->getIntegerBitWidth()));
}

}  // namespace smelt::lower

// Turns single LLVM instructions, fully lowered, into those of the structured IR.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include "compiler/shader/ir.h"

namespace smelt::shader {

using Callees = llvm::DenseMap<const llvm::Function*, const Function*>;

/// Void if the structured IR has no such type.
Type translateType(const llvm::Type* type);

class Translator {
 public:
  Translator(llvm::Function& source, Function& function, const Callees& callees);

  /// Appends the counterpart of anything but a phi or a terminator.
  void translate(llvm::Instruction& source, Region& region);

  const Instruction* valueOf(const llvm::Value* source);
  void bind(const llvm::Value* source, const Instruction* value) { values_[source] = value; }
  const Instruction* constant(Type type, uint64_t bits);

  /// The first instruction that had no counterpart, if any.
  [[nodiscard]] const llvm::Instruction* unsupported() const { return unsupported_; }
  void reject(const llvm::Instruction& source);

 private:
  std::optional<Instruction> convert(llvm::Instruction& source);
  std::optional<Instruction> convertAccess(llvm::Instruction& source);
  std::optional<Instruction> convertCall(llvm::CallInst& call);
  std::optional<Instruction> convertComparison(llvm::CmpInst& test);
  Instruction compose(llvm::InsertElementInst& last);
  Instruction apply(Op op, llvm::ArrayRef<const llvm::Value*> operands);

  Function& function_;
  const Callees& callees_;
  llvm::DenseMap<const llvm::Value*, const Instruction*> values_;
  const llvm::Instruction* unsupported_ = nullptr;
};

}  // namespace smelt::shader

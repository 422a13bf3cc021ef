// The function being emitted, which runs several threads at once, one in each lane of a vector.
#pragma once

#include <array>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/emit/cpu/uniformity.h"

namespace smelt::cpu {

/// What the emitted code takes from the processor.
struct Processor {
  std::string name;
  unsigned width = 0;  ///< The lanes of a kernel that has no warp operation.
  bool hasGather = false;
  bool hasScatter = false;
};

/// A value that does not vary is a scalar. Code runs only while at least one lane is active.
class Lanes {
 public:
  /// The first parameter of `function` is the image::CpuWorker.
  Lanes(llvm::Function& function, const shader::Function& source, unsigned width);

  llvm::IRBuilder<> builder;
  const unsigned width;
  Uniformity uniformity;
  llvm::DenseMap<const shader::Instruction*, llvm::Value*> values;

  llvm::Value* valueOf(const shader::Instruction* value);
  llvm::Value* vectorOf(const shader::Instruction* value) { return broadcast(valueOf(value)); }
  /// Leaves a vector as it is.
  llvm::Value* broadcast(llvm::Value* value);
  /// 0, 1, 2 and so on, times `stride`.
  llvm::Value* sequence(llvm::Type* element, int64_t stride = 1);

  llvm::Type* typeOf(const shader::Instruction& value);
  llvm::VectorType* vectorType(llvm::Type* element) const {
    return llvm::FixedVectorType::get(element, width);
  }

  llvm::Value* mask() { return builder.CreateLoad(mask_->getAllocatedType(), mask_, "mask"); }
  void setMask(llvm::Value* active) { builder.CreateStore(active, mask_); }
  llvm::Value* bitsOf(llvm::Value* flags) {
    return builder.CreateBitCast(flags, builder.getIntNTy(width));
  }
  llvm::Value* any(llvm::Value* flags) { return builder.CreateIsNotNull(bitsOf(flags)); }

  /// Emits a loop that runs `body` with the number of each active lane, in rising order.
  void forEachLane(llvm::function_ref<void(llvm::Value*)> body);

  /// The fields of a value of several lanes, as an array.
  llvm::Value* pack(llvm::ArrayRef<llvm::Value*> fields);

  /// Memory for one vector, from which single lanes can be read.
  llvm::AllocaInst* spillSlot(unsigned slot);
  llvm::Value* spill(unsigned slot, llvm::Value* vector);

  llvm::AllocaInst* allocate(llvm::Type* type, const llvm::Twine& name = "");
  llvm::BasicBlock* createBlock(const llvm::Twine& name);
  [[nodiscard]] llvm::Value* worker() const { return function_.getArg(0); }

 private:
  llvm::Function& function_;
  llvm::AllocaInst* mask_;
  std::array<llvm::AllocaInst*, 4> spillSlots_ = {};
};

llvm::Type* scalarType(llvm::LLVMContext& context, shader::Type type);

/// Loads what does not change while a kernel runs: a field of the worker, or an argument.
llvm::Value* loadFixed(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record,
                       uint64_t offset);

/// A kernel argument, or a field of the launch header.
llvm::Value* loadArgument(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* worker,
                          uint64_t offset);

llvm::Value* loadBlockDim(llvm::IRBuilderBase& builder, llvm::Value* worker, uint64_t axis);
llvm::Value* loadThreadCount(llvm::IRBuilderBase& builder, llvm::Value* worker);

}  // namespace smelt::cpu

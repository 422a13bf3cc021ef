// The function being emitted, which runs several threads at once, one in each lane of a vector.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/emit/cpu/output.h"

namespace smelt::cpu {

/// A value that does not vary is a scalar. Code runs only while at least one lane is active.
class Lanes {
 public:
  Lanes(Output& output, llvm::Function& function, unsigned width);

  Output& output;
  llvm::Function& function;
  llvm::IRBuilder<> builder;
  const unsigned width;

  /// Leaves a vector as it is.
  llvm::Value* broadcast(llvm::Value* value);
  /// `first` in lane 0, and `stride` more in each lane than in the one before.
  llvm::Value* sequence(llvm::Value* first, int64_t stride);
  llvm::VectorType* vectorType(llvm::Type* element) const {
    return llvm::FixedVectorType::get(element, width);
  }

  /// An integer with a bit for each active lane. Unlike a vector of flags, it is quick to test,
  /// and LLVM need not convert it between blocks.
  llvm::Value* mask() { return builder.CreateLoad(maskType(), mask_, "mask"); }
  void setMask(llvm::Value* active) { builder.CreateStore(active, mask_); }
  llvm::Type* maskType() { return builder.getIntNTy(width); }
  llvm::Value* bitsOf(llvm::Value* flags) { return builder.CreateBitCast(flags, maskType()); }
  llvm::Value* activeFlags() {
    return builder.CreateBitCast(mask(), vectorType(builder.getInt1Ty()));
  }
  llvm::Value* areAllActive() {
    return builder.CreateICmpEQ(mask(), llvm::Constant::getAllOnesValue(maskType()));
  }

  /// Emits a loop that runs `body` with the number of each active lane, in rising order.
  void forEachLane(llvm::function_ref<void(llvm::Value*)> body);

  /// Runs `body`, which gives the counter's next value, at least once and until that reaches `end`.
  void loop(llvm::Value* first, llvm::Value* end,
            llvm::function_ref<llvm::Value*(llvm::Value*)> body);
  /// The same, in fixed steps.
  void repeat(llvm::Value* first, llvm::Value* end, uint64_t step,
              llvm::function_ref<void(llvm::Value*)> body);

  /// Emits a branch, and gives the value of the arm that was taken, if the arms have one.
  llvm::Value* choose(llvm::Value* condition, llvm::function_ref<llvm::Value*()> likely,
                      llvm::function_ref<llvm::Value*()> unlikely);

  /// The fields of a value of several lanes, as an array.
  llvm::Value* pack(llvm::ArrayRef<llvm::Value*> fields);

  llvm::AllocaInst* allocate(llvm::Type* type, const llvm::Twine& name = "");
  /// New memory that holds `value`.
  llvm::AllocaInst* declare(llvm::Value* value, const llvm::Twine& name = "");
  llvm::BasicBlock* createBlock(const llvm::Twine& name);

  /// Once the function is complete, moves its variables to registers and drops what is unused.
  void finish();

 private:
  llvm::AllocaInst* mask_;
};

/// The most that any memory of a lane's own is aligned to.
inline constexpr llvm::Align vectorAlignment = llvm::Align::Constant<64>();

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

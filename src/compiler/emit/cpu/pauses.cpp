#include "compiler/emit/cpu/pauses.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {
namespace {

using namespace llvm;

constexpr StringLiteral markName = "smelt.pause";

bool isMark(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == markName;
}

/// What a loop computes is then saved once after it, not in each round.
void closeLoops(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop* loop : loops) formLCSSARecursively(*loop, dominators, &loops, nullptr);
}

void returnAtMarks(Function& function, ArrayRef<Instruction*> marks, Value* lastPause) {
  BasicBlock& entry = function.getEntryBlock();
  BasicBlock* start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "start");
  entry.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&entry);
  SwitchInst* resumption = builder.CreateSwitch(lastPause, start);
  uint32_t nextYield = notStarted + 1;
  uint32_t nextBarrier = firstBarrier;
  for (Instruction* mark : marks) {
    BasicBlock* before = mark->getParent();
    ConstantInt* number =
        builder.getInt32(mark->getOperand(0) == builder.getTrue() ? nextBarrier++ : nextYield++);
    resumption->addCase(number, before->splitBasicBlock(mark, "resumed"));
    mark->eraseFromParent();
    before->getTerminator()->eraseFromParent();
    IRBuilder<>(before).CreateRet(number);
  }
}

class Frame {
 public:
  Frame(Function& function, Value* start)
      : layout_(function.getDataLayout()), start_(start), builder_(function.getContext()) {}

  void move(AllocaInst& array) {
    builder_.SetInsertPoint(array.getParent()->getTerminator());
    array.replaceAllUsesWith(pointerTo(reserve(array.getAllocatedType())));
    array.eraseFromParent();
  }

  /// Each of `uses` then reads the value that was computed last.
  void save(Instruction& value, ArrayRef<Use*> uses) {
    Type* type = value.getType();
    const uint64_t offset = reserve(type);
    builder_.SetInsertPoint(*value.getInsertionPointAfterDef());
    builder_.CreateAlignedStore(&value, pointerTo(offset), alignmentOf(type));
    for (Use* use : uses) {
      auto* phi = dyn_cast<PHINode>(use->getUser());
      BasicBlock* from = phi != nullptr ? phi->getIncomingBlock(*use) : nullptr;
      builder_.SetInsertPoint(from != nullptr ? from->getTerminator()
                                              : cast<Instruction>(use->getUser()));
      Value* saved = builder_.CreateAlignedLoad(type, pointerTo(offset), alignmentOf(type));
      if (phi != nullptr) phi->setIncomingValueForBlock(from, saved);
      use->set(saved);
    }
  }

  [[nodiscard]] uint64_t bytes() const { return alignTo(bytes_, vectorAlignment); }

 private:
  Align alignmentOf(Type* type) const {
    return std::min(layout_.getABITypeAlign(type), vectorAlignment);
  }

  uint64_t reserve(Type* type) {
    const uint64_t offset = alignTo(bytes_, alignmentOf(type));
    bytes_ = offset + layout_.getTypeAllocSize(type);
    return offset;
  }

  Value* pointerTo(uint64_t offset) {
    return builder_.CreateInBoundsPtrAdd(start_, builder_.getInt64(offset));
  }

  const DataLayout& layout_;
  Value* start_;
  IRBuilder<> builder_;
  uint64_t bytes_ = 0;
};

}  // namespace

void markPause(IRBuilderBase& builder, Pause kind) {
  Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction(markName, builder.getVoidTy(), builder.getInt1Ty()),
                     builder.getInt1(kind == Pause::Barrier));
}

std::optional<uint64_t> splitAtPauses(Function& function, Argument* frame, Value* lastPause) {
  const auto marks =
      to_vector(make_pointer_range(make_filter_range(instructions(function), isMark)));
  if (marks.empty()) return std::nullopt;
  closeLoops(function);
  returnAtMarks(function, marks, lastPause);

  Frame memory(function, frame);
  const DominatorTree dominators(function);
  for (Instruction* value : to_vector(make_pointer_range(instructions(function)))) {
    // Other memory serves a single access.
    auto* array = dyn_cast<AllocaInst>(value);
    if (array != nullptr && array->getAllocatedType()->isArrayTy()) {
      memory.move(*array);
      continue;
    }
    // These can now be reached without passing the value.
    SmallVector<Use*> laterUses;
    for (Use& use : value->uses()) {
      if (!dominators.dominates(value, use)) laterUses.push_back(&use);
    }
    if (!laterUses.empty()) memory.save(*value, laterUses);
  }
  return memory.bytes();
}

}  // namespace smelt::cpu

#include "compiler/emit/cpu/kernel.h"

#include "image/launch_abi.h"

namespace smelt::cpu {
namespace {

using namespace llvm;

constexpr unsigned warpSize = 32;
constexpr unsigned maxThreads = 1024;

bool isWarpOperation(const shader::Instruction& instruction) {
  using shader::Op;
  return is_contained({Op::Shuffle, Op::Ballot, Op::WarpBarrier}, instruction.op);
}

class KernelEmitter {
 public:
  KernelEmitter(Function& function, Function& group, unsigned width)
      : function_(function),
        group_(group),
        width_(width),
        worker_(function.getArg(0)),
        builder_(createBlock("entry")) {}

  void emit() {
    threads_ = loadThreadCount(builder_, worker_);
    const bool hasBarriers = !group_.getReturnType()->isVoidTy();
    if (hasBarriers) {
      handles_ = builder_.CreateAlloca(builder_.getPtrTy(), builder_.getInt32(maxThreads / width_),
                                       "handles");
      resumed_ = builder_.CreateAlloca(builder_.getInt1Ty(), nullptr, "resumed");
    }
    repeat(function_.getArg(1), function_.getArg(2), 1, [&](Value* block) {
      startGroups(block);
      if (hasBarriers) resumeGroupsUntilDone();
    });
    builder_.CreateRetVoid();
  }

 private:
  void startGroups(Value* block) {
    SmallVector<Value*> arguments = {worker_, nullptr};
    for (const uint64_t axis : {0, 1, 2}) {
      Value* size =
          loadArgument(builder_, builder_.getInt32Ty(), worker_,
                       offsetof(image::LaunchHeader, gridDim) + (axis * sizeof(uint32_t)));
      size = builder_.CreateZExt(size, block->getType());
      arguments.push_back(
          builder_.CreateTrunc(builder_.CreateURem(block, size), builder_.getInt32Ty()));
      block = builder_.CreateUDiv(block, size);
    }
    forEachGroup([&](Value* rank) {
      arguments[1] = rank;
      Value* handle = builder_.CreateCall(&group_, arguments);
      if (handles_ != nullptr) builder_.CreateStore(handle, handleOf(rank));
    });
  }

  void resumeGroupsUntilDone() {
    BasicBlock* phase = createBlock("phase");
    builder_.CreateBr(phase);
    builder_.SetInsertPoint(phase);
    builder_.CreateStore(builder_.getFalse(), resumed_);
    forEachGroup([&](Value* rank) {
      BasicBlock* resume = createBlock("resume");
      BasicBlock* next = createBlock("next");
      Value* handle = builder_.CreateLoad(builder_.getPtrTy(), handleOf(rank));
      builder_.CreateCondBr(builder_.CreateIntrinsic(Intrinsic::coro_done, handle), next, resume);
      builder_.SetInsertPoint(resume);
      builder_.CreateIntrinsic(Intrinsic::coro_resume, handle);
      builder_.CreateStore(builder_.getTrue(), resumed_);
      builder_.CreateBr(next);
      builder_.SetInsertPoint(next);
    });
    BasicBlock* done = createBlock("block.done");
    builder_.CreateCondBr(builder_.CreateLoad(builder_.getInt1Ty(), resumed_), phase, done);
    builder_.SetInsertPoint(done);
  }

  Value* handleOf(Value* rank) {
    return builder_.CreateGEP(builder_.getPtrTy(), handles_,
                              builder_.CreateUDiv(rank, builder_.getInt32(width_)));
  }

  void forEachGroup(function_ref<void(Value*)> body) {
    repeat(builder_.getInt32(0), threads_, width_, body);
  }

  void repeat(Value* first, Value* end, uint64_t step, function_ref<void(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* loop = createBlock("loop");
    BasicBlock* after = createBlock("loop.end");
    builder_.CreateCondBr(builder_.CreateICmpULT(first, end), loop, after);
    builder_.SetInsertPoint(loop);
    PHINode* counter = builder_.CreatePHI(first->getType(), 2);
    body(counter);
    Value* next = builder_.CreateAdd(counter, ConstantInt::get(first->getType(), step));
    counter->addIncoming(first, before);
    counter->addIncoming(next, builder_.GetInsertBlock());
    builder_.CreateCondBr(builder_.CreateICmpULT(next, end), loop, after);
    builder_.SetInsertPoint(after);
  }

  BasicBlock* createBlock(const Twine& name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  Function& function_;
  Function& group_;
  unsigned width_;
  Value* worker_;
  IRBuilder<> builder_;
  Value* threads_ = nullptr;
  Value* handles_ = nullptr;
  Value* resumed_ = nullptr;
};

}  // namespace

Function* emitKernel(Output& output, const shader::Function& kernel) {
  const unsigned width =
      shader::anyInstruction(kernel, isWarpOperation) ? warpSize : output.processor.width;
  IRBuilder<> types(output.module.getContext());
  Function* function =
      output.createFunction(kernel.name + ".cpu", types.getVoidTy(),
                            {types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty()});
  KernelEmitter(*function, *emitThreadGroup(output, kernel, width), width).emit();
  return function;
}

}  // namespace smelt::cpu

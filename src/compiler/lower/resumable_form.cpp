#include "compiler/lower/resumable_form.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/variables.h"
#include "device/support/schedule.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using schedule::Verdict;
using schedule::Wait;

std::optional<Wait> waitOf(const Instruction& instruction) {
  switch (primitiveOf(instruction).value_or(Primitive::ThreadRank)) {
    case Primitive::Barrier:
      return Wait::Barrier;
    case Primitive::Yield:
      return Wait::Yield;
    case Primitive::Converge:
      return Wait::Converge;
    case Primitive::ActiveMask:
      return Wait::ActiveMask;
    case Primitive::WarpBarrier:
      return Wait::WarpBarrier;
    case Primitive::Shuffle:
      return Wait::Shuffle;
    case Primitive::Ballot:
      return Wait::Ballot;
    default:
      return std::nullopt;
  }
}

void endRoundsWith(const Loop& loop, Primitive primitive) {
  IRBuilder<> builder(loop.getLoopLatch()->getTerminator());
  createPrimitive(builder, primitive, builder.getVoidTy());
}

/// A spinning lane must not wait for the lane that it spins on. In other loops that rely on
/// lockstep, no lane may begin a round before the rest have finished theirs.
void markRounds(Function& kernel, const LoopInfo& loops, ArrayRef<Loop*> spinLoops) {
  SmallPtrSet<const Loop*, 8> converging;
  for (CallInst* call : collect<CallInst>(kernel)) {
    if (waitOf(*call) != Wait::Converge && waitOf(*call) != Wait::ActiveMask) continue;
    const Loop* loop = loops.getLoopFor(call->getParent());
    if (is_contained(spinLoops, loop) && waitOf(*call) == Wait::Converge) call->eraseFromParent();
    for (; loop != nullptr; loop = loop->getParentLoop()) converging.insert(loop);
  }
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (is_contained(spinLoops, loop)) {
      endRoundsWith(*loop, Primitive::Yield);
    } else if (converging.contains(loop)) {
      endRoundsWith(*loop, Primitive::Converge);
    }
  }
}

/// Lists the stops within `loop` in reverse postorder, but with those of each inner loop together.
void listStops(ArrayRef<BasicBlock*> order, const LoopInfo& loops, const Loop* loop,
               SmallVectorImpl<CallInst*>& stops) {
  for (BasicBlock* block : order) {
    const Loop* inner = loops.getLoopFor(block);
    if (inner == loop) {
      for (Instruction& instruction : *block) {
        if (waitOf(instruction)) stops.push_back(cast<CallInst>(&instruction));
      }
    } else if (loops.isLoopHeader(block) && inner->getParentLoop() == loop) {
      listStops(order, loops, inner, stops);
    }
  }
}

/// What the entry block does before its first stop stays outside the loop.
void splitAtStops(Function& kernel, ArrayRef<CallInst*> stops) {
  BasicBlock& entry = kernel.getEntryBlock();
  const bool entryStops = !stops.empty() && stops.front()->getParent() == &entry;
  entry.splitBasicBlock(entryStops ? stops.front() : entry.getTerminator(), "start");
  for (CallInst* stop : stops) stop->getParent()->splitBasicBlock(stop->getNextNode(), "resume");
}

class Resumer {
 public:
  explicit Resumer(Function& kernel)
      : kernel_(kernel), builder_(kernel.getContext()), variables_(kernel) {}

  void run(ArrayRef<CallInst*> stops, Instruction& slots) {
    BasicBlock* start = kernel_.getEntryBlock().getSingleSuccessor();
    const SmallVector<ReturnInst*> returns = collect<ReturnInst>(kernel_);

    createLoop(slots);
    dispatch_->addCase(builder_.getInt32(0), start);
    for (const auto [index, stop] : enumerate(stops)) cutAt(*stop, index + 1);
    for (ReturnInst* exit : returns) {
      builder_.SetInsertPoint(exit);
      builder_.CreateStore(builder_.getInt32(static_cast<uint32_t>(Wait::Done)), stop_);
      builder_.CreateBr(scheduling_);
      exit->eraseFromParent();
    }
    variables_.restoreSsa();
  }

 private:
  AllocaInst* createVariable(const Twine& name, uint32_t initial = 0) {
    AllocaInst* variable = variables_.create(name);
    IRBuilder<>(kernel_.getEntryBlock().getTerminator())
        .CreateStore(builder_.getInt32(initial), variable);
    return variable;
  }

  Value* read(AllocaInst* variable) { return builder_.CreateLoad(builder_.getInt32Ty(), variable); }

  Value* isVerdict(Verdict verdict) {
    return builder_.CreateICmpEQ(read(verdict_), builder_.getInt32(static_cast<uint32_t>(verdict)));
  }

  void createLoop(Instruction& slots) {
    stop_ = createVariable("stop");
    result_ = createVariable("result");
    verdict_ = createVariable("verdict", static_cast<uint32_t>(Verdict::Resume));
    operands_ = {createVariable("mask"), createVariable("value"), createVariable("lane")};
    AllocaInst* round = createVariable("round");
    const auto block = [&](const Twine& name) {
      return BasicBlock::Create(kernel_.getContext(), name, &kernel_);
    };
    BasicBlock* header = block("round");
    BasicBlock* resuming = block("dispatch");
    scheduling_ = block("schedule");
    BasicBlock* exit = block("all.done");
    kernel_.getEntryBlock().getTerminator()->setSuccessor(0, header);

    builder_.SetInsertPoint(header);
    builder_.CreateCondBr(isVerdict(Verdict::Resume), resuming, scheduling_);
    builder_.SetInsertPoint(resuming);
    dispatch_ =
        builder_.CreateSwitch(builder_.CreateLShr(read(stop_), schedule::waitBits), scheduling_);

    builder_.SetInsertPoint(scheduling_);
    builder_.CreateStore(builder_.CreateAdd(read(round), builder_.getInt32(1)), round);
    CallInst* answer = callLibrary(builder_, "__smelt_schedule", builder_.getInt64Ty(),
                                   {&slots, read(round), read(verdict_), read(stop_),
                                    read(operands_[0]), read(operands_[1]), read(operands_[2])});
    builder_.CreateStore(extractBits(builder_, answer, 0, builder_.getInt32Ty()), verdict_);
    builder_.CreateStore(extractBits(builder_, answer, 32, builder_.getInt32Ty()), result_);
    builder_.CreateCondBr(isVerdict(Verdict::AllDone), exit, header);
    builder_.SetInsertPoint(exit);
    builder_.CreateRetVoid();
  }

  void cutAt(CallInst& call, uint32_t place) {
    Instruction* branch = call.getParent()->getTerminator();
    BasicBlock* resume = branch->getSuccessor(0);
    dispatch_->addCase(builder_.getInt32(place), resume);
    branch->setSuccessor(0, scheduling_);

    builder_.SetInsertPoint(&call);
    const auto wait = static_cast<uint32_t>(waitOf(call).value_or(Wait::Done));
    builder_.CreateStore(builder_.getInt32((place << schedule::waitBits) | wait), stop_);
    for (const auto [operand, variable] : zip(call.args(), operands_)) {
      builder_.CreateStore(builder_.CreateZExt(operand, builder_.getInt32Ty()), variable);
    }
    // The result's only user is the store to its variable, which belongs after the wait.
    builder_.SetInsertPoint(&resume->front());
    for (User* user : make_early_inc_range(call.users())) {
      builder_.CreateStore(read(result_), cast<StoreInst>(user)->getPointerOperand());
      cast<StoreInst>(user)->eraseFromParent();
    }
    call.eraseFromParent();
  }

  Function& kernel_;
  IRBuilder<> builder_;
  Variables variables_;
  AllocaInst* stop_ = nullptr;
  AllocaInst* result_ = nullptr;
  AllocaInst* verdict_ = nullptr;
  std::array<AllocaInst*, 3> operands_ = {};
  SwitchInst* dispatch_ = nullptr;
  BasicBlock* scheduling_ = nullptr;
};

}  // namespace

void makeResumable(Function& kernel, const LoopInfo& loops, ArrayRef<Loop*> spinLoops,
                   Instruction& slots) {
  markRounds(kernel, loops, spinLoops);
  const auto order = to_vector(ReversePostOrderTraversal<Function*>(&kernel));
  SmallVector<CallInst*> stops;
  listStops(order, loops, nullptr, stops);
  splitAtStops(kernel, stops);
  Resumer(kernel).run(stops, slots);
}

}  // namespace smelt::lower

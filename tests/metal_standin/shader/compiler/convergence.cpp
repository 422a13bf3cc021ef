// A thread's position is a list of steps, one for each loop and call that it is inside and one for
// the place where it waits. A step holds the place's rank in the source and, for a loop, the
// iteration. Lanes at equal positions are active together, and the least position runs first. The
// positions are computed as ordinary values, so no later optimisation can disturb them.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

#include "shader/abi.h"
#include "shader/compiler/passes.h"

namespace standin::shader::compiler {
namespace {

using namespace llvm;

// Whether another thread could be waiting for this access, or be waited for through it.
bool communicates(const Instruction& instruction) {
  if (isa<FenceInst>(instruction)) return false;
  if (!instruction.isAtomic() && !instruction.isVolatile()) return false;
  const Value* address = getLoadStorePointerOperand(&instruction);
  return address == nullptr ||
         address->getType()->getPointerAddressSpace() != unsigned(abi::Space::Thread);
}

bool observes(const Instruction& instruction) {
  return communicates(instruction) && !instruction.use_empty();
}

bool calls(const Instruction& instruction, const Functions& functions) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && functions.contains(call->getCalledFunction());
}

// The functions that hold such an instruction, and those that call them.
Functions functionsThatReach(Module& module, function_ref<bool(Instruction&)> isWanted) {
  Functions found;
  for (Function& function : module) {
    if (any_of(instructions(function), isWanted)) found.insert(&function);
  }
  for (size_t next = 0; next < found.size(); ++next) {
    for (User* user : found[next]->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) found.insert(call->getFunction());
    }
  }
  return found;
}

bool maySpin(Module& module) {
  const Functions observers = functionsThatReach(module, observes);
  return any_of(observers, [&](Function* function) {
    const LoopInfo loops{DominatorTree(*function)};
    return any_of(instructions(*function), [&](const Instruction& instruction) {
      return (observes(instruction) || calls(instruction, observers)) &&
             loops.getLoopFor(instruction.getParent()) != nullptr;
    });
  });
}

// Where a loop may spin, lanes take their turns at each access that communicates, as they do in
// lockstep. Elsewhere no thread can tell, and many kernels then need no fibers.
void addTurns(Module& module) {
  if (!maySpin(module)) return;
  for (Instruction* instruction : instructionsOf(module)) {
    if (!communicates(*instruction)) continue;
    IRBuilder<> builder(instruction);
    callHost(builder, "take_turn", builder.getVoidTy(), {});
  }
}

bool waits(const Instruction& instruction) {
  return isHostCall(instruction, "join") || isHostCall(instruction, "barrier") ||
         isHostCall(instruction, "take_turn");
}

class PositionTracker {
 public:
  explicit PositionTracker(Function& function) : dominators_(function), loops_(dominators_) {
    uint64_t rank = 0;
    for (const Instruction& instruction : instructions(function)) {
      if (isa<CallInst>(instruction) || instruction.isTerminator()) ranks_[&instruction] = ++rank;
    }
    for (const BasicBlock& block : function) {
      // Before every call in the block, and after those of the blocks before it.
      const auto first = find_if(block, [&](const Instruction& i) { return ranks_.contains(&i); });
      ranks_[&block] = ranks_.lookup(&*first);
    }
    for (Loop* loop : loops_.getLoopsInPreorder()) extents_.emplace_back(loop, extentOf(*loop));
    sort(extents_, [&](const auto& a, const auto& b) {
      return ranks_.lookup(a.first->getHeader()) < ranks_.lookup(b.first->getHeader());
    });
  }

  void track(Instruction& site) {
    IRBuilder<> builder(&site);
    SmallVector<Value*> steps;
    for (const auto& [loop, extent] : extents_) {
      if (!encloses(*loop, extent, site)) continue;
      steps.push_back(builder.CreateOr(builder.CreateZExt(iterationOf(*loop), builder.getInt64Ty()),
                                       stepOf(*loop->getHeader())));
    }
    steps.push_back(builder.getInt64(stepOf(site)));
    Value* count = builder.getInt32(steps.size());
    Value* position =
        callHost(builder, "enter", builder.getPtrTy(), {count, builder.getInt32(lineOf(site))});
    for (const auto [index, step] : enumerate(steps)) {
      builder.CreateStore(step, builder.CreateConstGEP1_64(step->getType(), position, index));
    }
    builder.SetInsertPoint(site.getNextNode());
    callHost(builder, "leave", builder.getVoidTy(), {count});
  }

 private:
  using Extent = std::pair<const DILocation*, const DILocation*>;

  static std::pair<unsigned, unsigned> placeOf(const DILocation& location) {
    return {location.getLine(), location.getColumn()};
  }

  static Extent extentOf(const Loop& loop) {
    for (const BasicBlock* latch : predecessors(loop.getHeader())) {
      const MDNode* facts = latch->getTerminator()->getMetadata(LLVMContext::MD_loop);
      if (!loop.contains(latch) || facts == nullptr || facts->getNumOperands() < 3) continue;
      const auto* first = dyn_cast<DILocation>(facts->getOperand(1));
      const auto* last = dyn_cast<DILocation>(facts->getOperand(2));
      if (first != nullptr && last != nullptr) return {first, last};
    }
    return {};
  }

  // Code on the way to a `break` or `return` is outside LLVM's loop, but inside the source's.
  bool encloses(const Loop& loop, const Extent& extent, const Instruction& site) const {
    if (loop.contains(&site)) return true;
    const auto [first, last] = extent;
    if (first == nullptr || !dominators_.dominates(loop.getHeader(), site.getParent()))
      return false;
    // Inlined code is where it was called.
    const DILocation* place = site.getDebugLoc();
    while (place != nullptr && place->getInlinedAt() != first->getInlinedAt())
      place = place->getInlinedAt();
    return place != nullptr && placeOf(*first) < placeOf(*place) &&
           placeOf(*place) <= placeOf(*last);
  }

  uint64_t stepOf(const Value& place) const {
    return (2 * ranks_.lookup(&place) - isa<BasicBlock>(place)) << 32;
  }

  Value* iterationOf(const Loop& loop) {
    PHINode*& iteration = iterations_[&loop];
    if (iteration != nullptr) return iteration;
    BasicBlock* header = loop.getHeader();
    IRBuilder<> builder(header, header->begin());
    iteration = builder.CreatePHI(builder.getInt32Ty(), 2);
    builder.SetInsertPoint(header->getFirstInsertionPt());
    Value* next = builder.CreateAdd(iteration, builder.getInt32(1));
    for (BasicBlock* from : predecessors(header)) {
      iteration->addIncoming(loop.contains(from) ? next : builder.getInt32(0), from);
    }
    return iteration;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<const Value*, uint64_t> ranks_;
  // Outer loops come first.
  std::vector<std::pair<const Loop*, Extent>> extents_;
  DenseMap<const Loop*, PHINode*> iterations_;
};

}  // namespace

Functions trackConvergence(Module& module) {
  addTurns(module);
  Functions waiting = functionsThatReach(module, waits);
  for (Function* function : waiting) {
    PositionTracker tracker(*function);
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(*function)))) {
      if (waits(*instruction) || calls(*instruction, waiting)) tracker.track(*instruction);
    }
  }
  return waiting;
}

}  // namespace standin::shader::compiler

#include "compiler/lower/lower_synchronization.h"

#include "compiler/lower/divergence.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/lane_masks.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/resumable_form.h"
#include "compiler/lower/spin_loops.h"
#include "compiler/lower/staggered_calls.h"
#include "device/support/schedule.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using Calls = SmallVector<CallInst*>;

bool isBarrier(const CallInst* call) { return primitiveOf(*call) == Primitive::Barrier; }

Calls collectSynchronization(Function& kernel) {
  Calls calls = collect<CallInst>(kernel);
  erase_if(calls, [](const CallInst* call) { return !synchronizes(*call); });
  return calls;
}

/// Whether threads at one call would wait for threads at the other.
bool meet(const CallInst* first, const CallInst* second, const Divergence::Split& split) {
  const std::optional<Primitive> primitive = primitiveOf(*first);
  if (!primitive || primitive != primitiveOf(*second)) return false;
  const auto isInOneArm = [&](const BasicBlock* block) {
    return split.taken.contains(block) != split.notTaken.contains(block);
  };
  return isBarrier(first) ||
         (takesLaneMask(*primitive) && mayShareMask(*first, *second, isInOneArm));
}

Calls onlyIn(const Calls& calls, const Divergence::Blocks& side, const Divergence::Blocks& other) {
  return Calls(make_filter_range(calls, [&](const CallInst* call) {
    return side.contains(call->getParent()) && !other.contains(call->getParent());
  }));
}

bool meetsAcrossArms(const Calls& calls, const Divergence& divergence) {
  return any_of(divergence.splits(), [&](const Divergence::Split& split) {
    const Calls others = onlyIn(calls, split.notTaken, split.taken);
    return any_of(onlyIn(calls, split.taken, split.notTaken), [&](const CallInst* call) {
      return any_of(others, [&](const CallInst* other) { return meet(call, other, split); });
    });
  });
}

/// Whether lanes that skip a barrier write to shared memory on their way out. The barrier waits
/// for them to exit, so the other threads see what they wrote.
bool awaitsLastWrites(Function& kernel, const Calls& barriers, const Divergence& inWarp) {
  if (barriers.empty()) return false;
  const PointerSpaces spaces(kernel);
  const auto writes = filter_to_vector(collectAccesses(kernel), [&](Instruction* access) {
    return !isa<LoadInst>(access) &&
           is_contained(spaces.of(accessedPointer(*access)->get()), Space::Shared);
  });
  const auto awaits = [&](const Divergence::Blocks& staying, const Divergence::Blocks& leaving) {
    return !onlyIn(barriers, staying, leaving).empty() &&
           any_of(writes, [&](Instruction* write) { return leaving.contains(write->getParent()); });
  };
  return any_of(inWarp.splits(), [&](const Divergence::Split& split) {
    return awaits(split.taken, split.notTaken) || awaits(split.notTaken, split.taken);
  });
}

/// For calls that only some threads may make.
bool hardwareCanMeet(Function& kernel, const Calls& partial, const Target& target) {
  if (partial.empty()) return true;
  if (!target.hasWarps) return false;
  // Lanes in lockstep run one arm of a branch after the other, so neither can wait for the other.
  const Divergence inWarp(kernel, Divergence::Scope::Warp);
  const Calls barriers(make_filter_range(partial, isBarrier));
  if (meetsAcrossArms(partial, inWarp) || hasStaggeredCalls(partial, inWarp) ||
      awaitsLastWrites(kernel, barriers, inWarp))
    return false;
  // NVIDIA's barriers only count warps. Metal's need them all at the same place.
  if (!target.includesApple || barriers.empty()) return true;
  const Divergence inBlock(kernel, Divergence::Scope::Block);
  return !meetsAcrossArms(barriers, inBlock) && !hasStaggeredBarriers(barriers, inBlock);
}

/// Takes `bytes` for each thread from the top of shared memory.
Instruction& reserveSlots(Function& kernel, image::Code& code, uint32_t bytes) {
  code.sharedBytesPerThread = bytes;
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto constant = [&](image::PipelineConstant which) {
    return createQuery(builder, Primitive::PipelineConstant, static_cast<uint32_t>(which));
  };
  Value* size = builder.CreateMul(constant(image::PipelineConstant::ThreadsPerBlock),
                                  builder.getInt32(bytes));
  Value* start = builder.CreateSub(constant(image::PipelineConstant::SharedBytes), size);
  Value* slots = builder.CreatePtrAdd(sharedMemory(*kernel.getParent()), start);
  return *cast<Instruction>(builder.CreateAddrSpaceCast(slots, builder.getPtrTy(), "slots"));
}

Value* useHardware(IRBuilder<>& builder, CallInst& call) {
  Value* allLanes = builder.getInt32(UINT32_MAX);
  const auto ballot = [&](Value* predicate) {
    return createPrimitive(builder, Primitive::Ballot, builder.getInt32Ty(), {allLanes, predicate});
  };
  const std::optional<Primitive> primitive = primitiveOf(call);
  if (primitive == Primitive::ActiveMask) return ballot(builder.getTrue());
  if (primitive == Primitive::Ballot)
    return builder.CreateAnd(ballot(call.getArgOperand(1)), call.getArgOperand(0));
  if (primitive != Primitive::Converge) return nullptr;
  return createPrimitive(builder, Primitive::WarpBarrier, builder.getVoidTy(), {allLanes});
}

/// A shader gets any value from a lane that takes no part.
void zeroAbsentLanes(CallInst& shuffle, bool isPartial, const Target& target) {
  IRBuilder<> builder(&shuffle);
  Value* lane = builder.CreateAnd(shuffle.getArgOperand(2), 31);
  shuffle.setArgOperand(2, lane);
  Type* word = builder.getInt32Ty();
  Value* present = isPartial ? createPrimitive(builder, Primitive::ActiveMask, word)
                             : callLibrary(builder, "__smelt_existing_lanes", word, {});
  Value* bit = builder.CreateAnd(builder.CreateLShr(present, lane), 1);
  if (!isPartial) {
    // Folds when the pipeline is built, so that whole warps pay nothing.
    Value* threads = createQuery(builder, Primitive::PipelineConstant,
                                 static_cast<uint32_t>(image::PipelineConstant::ThreadsPerBlock));
    bit = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(threads, 31)),
                               builder.getInt32(1), bit);
  }
  if (target.includesNvidia) bit = selectForNvidia(builder, builder.getInt32(1), bit);
  builder.SetInsertPoint(shuffle.getNextNode());
  Value* kept = builder.CreateMul(&shuffle, bit);
  shuffle.replaceUsesWithIf(kept, [&](const Use& use) { return use.getUser() != kept; });
}

/// For calls that the whole block makes together.
void exchangeThroughShared(Function& kernel, image::Code& code) {
  Value* slots = nullptr;
  const auto exchange = [&](IRBuilder<>& builder, StringRef routine, Value* first, Value* second) {
    if (slots == nullptr) slots = &reserveSlots(kernel, code, sizeof(uint32_t));
    return callLibrary(builder, routine, builder.getInt32Ty(),
                       {slots, first, builder.CreateZExt(second, builder.getInt32Ty())});
  };
  replaceEach<CallInst>(kernel, [&](IRBuilder<>& builder, CallInst& call) -> Value* {
    switch (primitiveOf(call).value_or(Primitive::Barrier)) {
      case Primitive::Shuffle:
        return exchange(builder, "__smelt_block_shuffle", call.getArgOperand(1),
                        call.getArgOperand(2));
      case Primitive::Ballot:
        return exchange(builder, "__smelt_block_ballot", call.getArgOperand(0),
                        call.getArgOperand(1));
      case Primitive::ActiveMask:
        return callLibrary(builder, "__smelt_existing_lanes", builder.getInt32Ty(), {});
      case Primitive::Converge:
      case Primitive::WarpBarrier:
        return createPrimitive(builder, Primitive::Barrier, builder.getVoidTy());
      default:
        return nullptr;
    }
  });
}

Calls findPartial(Function& kernel, const Calls& calls) {
  if (calls.empty()) return {};
  const Divergence divergence(kernel, Divergence::Scope::Block);
  return Calls(
      make_filter_range(calls, [&](const CallInst* call) { return divergence.isPartial(*call); }));
}

/// Where a kernel's threads wait for one another.
struct Waits {
  Waits(Function& kernel, const Target& target)
      : loopFacts(kernel),
        spinLoops(findSpinLoops(loopFacts)),
        calls(collectSynchronization(kernel)),
        partial(findPartial(kernel, calls)),
        needResuming(!spinLoops.empty() || !hardwareCanMeet(kernel, partial, target)) {}

  LoopFacts loopFacts;
  SmallVector<Loop*> spinLoops;
  Calls calls;
  Calls partial;
  bool needResuming;
};

}  // namespace

bool needsResumableForm(Function& kernel, const Target& target) {
  return Waits(kernel, target).needResuming;
}

void lowerSynchronization(Function& function, Context& context) {
  if (!isKernel(function)) return;
  KernelFacts& facts = context.factsOf(function);
  const Waits waits(function, context.target);
  facts.kernel.spins = !waits.spinLoops.empty();

  if (waits.needResuming) {
    makeResumable(function, waits.loopFacts.loops, waits.spinLoops,
                  reserveSlots(function, facts.code, sizeof(schedule::Slot)));
  } else if (context.target.hasWarps) {
    if (any_of(waits.partial, isBarrier)) facts.code.features |= image::BarriersSkipExitedThreads;
    for (CallInst* call : waits.calls) {
      if (!context.target.isCpu && primitiveOf(*call) == Primitive::Shuffle)
        zeroAbsentLanes(*call, is_contained(waits.partial, call), context.target);
    }
    replaceEach<CallInst>(function, useHardware);
  } else {
    exchangeThroughShared(function, facts.code);
  }
}

}  // namespace smelt::lower

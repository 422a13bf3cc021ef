#include "compiler/lower/lower_synchronization.h"

#include "compiler/lower/divergence.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/lane_masks.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/resumable_form.h"
#include "compiler/lower/spin_loops.h"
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

bool meetsAcrossArms(Function& kernel, const Calls& calls, Divergence::Scope scope) {
  if (calls.size() < 2) return false;
  const auto onlyIn = [&](const Divergence::Blocks& side, const Divergence::Blocks& other) {
    return filter_to_vector(calls, [&](const CallInst* call) {
      return side.contains(call->getParent()) && !other.contains(call->getParent());
    });
  };
  const Divergence divergence(kernel, scope);
  return any_of(divergence.splits(), [&](const Divergence::Split& split) {
    const auto others = onlyIn(split.notTaken, split.taken);
    return any_of(onlyIn(split.taken, split.notTaken), [&](const CallInst* call) {
      return any_of(others, [&](const CallInst* other) { return meet(call, other, split); });
    });
  });
}

/// For calls that only some threads may make.
bool hardwareCanMeet(Function& kernel, const Calls& partial, const Target& target) {
  if (partial.empty()) return true;
  // Lanes in lockstep run one arm of a branch after the other, so they cannot meet in between.
  if (!target.hasWarps || meetsAcrossArms(kernel, partial, Divergence::Scope::Warp)) return false;
  // NVIDIA's barriers only count warps. Metal's need them all at the same place.
  return !target.includesApple || !meetsAcrossArms(kernel, filter_to_vector<6>(partial, isBarrier),
                                                   Divergence::Scope::Block);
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

}  // namespace

bool needsResumableForm(Function& kernel, const Target& target) {
  LoopFacts loopFacts(kernel);
  return !findSpinLoops(loopFacts).empty() ||
         !hardwareCanMeet(kernel, findPartial(kernel, collectSynchronization(kernel)), target);
}

void lowerSynchronization(Function& function, Context& context) {
  if (!isKernel(function)) return;
  KernelFacts& facts = context.factsOf(function);
  LoopFacts loopFacts(function);
  const SmallVector<Loop*> spinLoops = findSpinLoops(loopFacts);
  facts.kernel.spins = !spinLoops.empty();
  const Calls calls = collectSynchronization(function);
  const Calls partial = findPartial(function, calls);

  if (facts.kernel.spins || !hardwareCanMeet(function, partial, context.target)) {
    makeResumable(function, loopFacts.loops, spinLoops,
                  reserveSlots(function, facts.code, sizeof(schedule::Slot)));
  } else if (context.target.hasWarps) {
    if (any_of(partial, isBarrier)) facts.code.features |= image::BarriersSkipExitedThreads;
    for (CallInst* call : calls) {
      if (!context.target.isCpu && primitiveOf(*call) == Primitive::Shuffle)
        zeroAbsentLanes(*call, is_contained(partial, call), context.target);
    }
    replaceEach<CallInst>(function, useHardware);
  } else {
    exchangeThroughShared(function, facts.code);
  }
}

}  // namespace smelt::lower

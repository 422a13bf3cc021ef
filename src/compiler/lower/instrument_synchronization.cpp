#include "compiler/lower/instrument_synchronization.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>

#include "compiler/lower/checker_calls.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/layout_shared.h"
#include "compiler/lower/lower_synchronization.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using image::CheckEvent;

void reportRejoins(Function& kernel, ArrayRef<CallInst*> barriers) {
  SmallPtrSet<const BasicBlock*, 32> repeated;
  for (auto cycle = scc_begin(&kernel); !cycle.isAtEnd(); ++cycle) {
    if (cycle.hasCycle()) repeated.insert_range(*cycle);
  }
  const PostDominatorTree postDominators(kernel);
  SmallSetVector<BasicBlock*, 16> inevitable;
  for (const CallInst* barrier : barriers) {
    const DomTreeNode* node = postDominators.getNode(barrier->getParent())->getIDom();
    while (node->getBlock() != nullptr && inevitable.insert(node->getBlock()))
      node = node->getIDom();
  }
  const auto gathersPaths = [&](const BasicBlock* block) {
    const BasicBlock* previous = block->getSinglePredecessor();
    return previous == nullptr || repeated.contains(previous);
  };
  for (const auto [number, block] : enumerate(inevitable)) {
    if (repeated.contains(block) || !gathersPaths(block)) continue;
    IRBuilder<> builder(block, block->getFirstInsertionPt());
    callChecker(builder, {.site = {.event = CheckEvent::Rejoin, .bytes = number}});
  }
}

/// In the resumable form a call waits for all its lanes.
void reportMaskedCalls(Function& kernel, const Context& context) {
  const bool waitsForAll = needsResumableForm(kernel, context.target);
  for (CallInst* call : collect<CallInst>(kernel)) {
    const std::optional<Primitive> primitive = primitiveOf(*call);
    if (!primitive || !takesLaneMask(*primitive)) continue;
    IRBuilder<> builder(call->getNextNode());
    Value* mask = call->getArgOperand(0);
    Value* present =
        waitsForAll ? mask : createPrimitive(builder, Primitive::ActiveMask, mask->getType());
    callChecker(builder, {.site = {.event = CheckEvent::WarpSync,
                                   .bytes = static_cast<uint64_t>(*primitive)},
                          .place = checkedPlace(*call, context),
                          .origin = present,
                          .detail = mask});
  }
}

/// What else orders accesses to shared memory.
void reportConvergenceAndFences(Function& kernel) {
  Constant* allLanes = Constant::getAllOnesValue(Type::getInt32Ty(kernel.getContext()));
  const CheckerRequest sync = {
      .site = {.event = CheckEvent::WarpSync}, .origin = allLanes, .detail = allLanes};
  for (Instruction* each : collect(kernel)) {
    const std::optional<image::CheckSite> site = siteOf(*each);
    IRBuilder<> builder(each);
    // The lanes converge for a volatile access, but only after its check.
    if (site && site->strength == image::AccessStrength::Volatile) callChecker(builder, sync);
    if (isa<FenceInst>(each)) callChecker(builder, {.site = {.event = CheckEvent::Fence}});
    if (primitiveOf(*each) != Primitive::Converge) continue;
    builder.SetInsertPoint(each->getNextNode());
    callChecker(builder, sync);
  }
}

Type* withGap(LLVMContext& context, uint64_t bytes) {
  return ArrayType::get(Type::getInt8Ty(context), bytes + image::checkGapBytes);
}

void declareArrays(Function& kernel) {
  const auto declare = [](Value* start, BasicBlock::iterator position) {
    CheckerRequest request = {.site = {.event = CheckEvent::Declare}, .address = start};
    request.describeObject(*start);
    IRBuilder<> builder(position->getParent(), position);
    callChecker(builder, request);
  };
  const BasicBlock::iterator start = kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  for (GlobalVariable* variable : sharedVariables(kernel)) declare(variable, start);
  for (AllocaInst* local : collect<AllocaInst>(kernel)) {
    declare(local, local->comesBefore(&*start) ? start : std::next(local->getIterator()));
    local->setAllocatedType(withGap(kernel.getContext(), localBytes(*local)));
    local->setOperand(0, ConstantInt::get(local->getArraySize()->getType(), 1));
  }
}

void spreadSharedVariables(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() ||
        variable.getAddressSpace() != static_cast<unsigned>(Space::Shared))
      continue;
    const uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
    // So that only an offset within it can be misaligned, wherever it happens to lie.
    variable.setAlignment(std::max(variable.getPointerAlignment(layout), Align(16)));
    variable.replaceInitializer(UndefValue::get(withGap(module.getContext(), bytes)));
  }
}

/// The structured IR calls only what is defined. The CPU's emitter supplies the real body.
void defineChecker(Module& module) {
  Function* checker = module.getFunction(image::checkerName);
  if (checker == nullptr) return;
  checker->addFnAttr(Attribute::NoInline);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", checker));
  builder.CreateRet(builder.getInt64(0));
}

}  // namespace

void instrumentBarriers(Function& function, Context& context) {
  if (!context.options.checks) return;
  const auto barriers = filter_to_vector(collect<CallInst>(function), [](const CallInst* call) {
    return primitiveOf(*call) == Primitive::Barrier;
  });
  for (CallInst* barrier : barriers) {
    IRBuilder<> builder(barrier);
    callChecker(builder,
                {.site = {.event = CheckEvent::Barrier}, .place = checkedPlace(*barrier, context)});
  }
  if (isKernel(function) && !barriers.empty()) reportRejoins(function, barriers);
}

void finishInstrumentation(Module& module, Context& context) {
  if (!context.options.checks) return;
  for (Function& function : module) {
    if (!isKernel(function)) continue;
    reportMaskedCalls(function, context);
    if (!sharedVariables(function).empty()) reportConvergenceAndFences(function);
    declareArrays(function);
    context.factsOf(function).code.bytes = tabulateSites(function);
  }
  spreadSharedVariables(module);
  defineChecker(module);
}

}  // namespace smelt::lower

#include "compiler/lower/expand_atomics.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/word_access.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// Returns the ordering that the access had.
AtomicOrdering relax(Instruction& access) {
  constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&access)) {
    const AtomicOrdering before = exchange->getMergedOrdering();
    exchange->setSuccessOrdering(relaxed);
    exchange->setFailureOrdering(relaxed);
    return before;
  }
  const auto swap = [](auto& operation) {
    const AtomicOrdering before = operation.getOrdering();
    operation.setOrdering(relaxed);
    return before;
  };
  if (auto* load = dyn_cast<LoadInst>(&access)) return swap(*load);
  if (auto* store = dyn_cast<StoreInst>(&access)) return swap(*store);
  return swap(cast<AtomicRMWInst>(access));
}

bool hasOperation(const Instruction& access, Space space, const Target& target) {
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  if (update == nullptr) return true;
  switch (update->getOperation()) {
    case AtomicRMWInst::Xchg:
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
    case AtomicRMWInst::And:
    case AtomicRMWInst::Or:
    case AtomicRMWInst::Xor:
    case AtomicRMWInst::Max:
    case AtomicRMWInst::Min:
    case AtomicRMWInst::UMax:
    case AtomicRMWInst::UMin:
      return true;
    case AtomicRMWInst::FAdd:
      return space == Space::Global
                 ? target.hasFloatAtomics
                 : target.hasSharedFloatAtomics && update->getType()->isFloatTy();
    default:
      return false;
  }
}

Value* newValue(IRBuilder<>& builder, Instruction& access, Value* old) {
  if (auto* update = dyn_cast<AtomicRMWInst>(&access)) {
    return buildAtomicRMWValue(update->getOperation(), builder, old, update->getValOperand());
  }
  return builder.CreateSelect(builder.CreateICmpEQ(old, access.getOperand(1)), access.getOperand(2),
                              old);
}

void replaceWithOldValue(Instruction& access, Value* old) {
  if (isa<AtomicRMWInst>(access)) return replace(access, old);
  for (User* extraction : make_early_inc_range(access.users())) {
    replace(*cast<ExtractValueInst>(extraction), old);
  }
  access.eraseFromParent();
}

void makePlain(Instruction& access) {
  IRBuilder<> builder(&access);
  Value* pointer = accessedPointer(access)->get();
  Value* old = builder.CreateLoad(accessedType(access), pointer);
  builder.CreateStore(newValue(builder, access, old), pointer);
  replaceWithOldValue(access, old);
}

void makeLoop(Instruction& access, uint64_t wordBytes) {
  const auto update = [&](IRBuilder<>& builder, Value* old) {
    return newValue(builder, access, old);
  };
  replaceWithOldValue(access, WordAccess(access, wordBytes).updateAtomically(update));
}

}  // namespace

void orderWithFences(Instruction& access) {
  const AtomicOrdering ordering = relax(access);
  const SyncScope::ID scope = getAtomicSyncScopeID(&access).value_or(SyncScope::System);
  IRBuilder<> builder(&access);
  if (isReleaseOrStronger(ordering))
    builder.CreateFence(AtomicOrdering::SequentiallyConsistent, scope);
  builder.SetInsertPoint(access.getNextNode());
  if (isAcquireOrStronger(ordering))
    builder.CreateFence(AtomicOrdering::SequentiallyConsistent, scope);
}

void expandAtomics(Function& function, Context& context) {
  constexpr uint64_t smallestWord = sizeof(uint32_t);
  const uint64_t sharedWord =
      context.target.hasSharedViews ? smallestWord : sharedWordBytes(function);
  for (Instruction* access : collectAccesses(function)) {
    if (!access->isAtomic()) continue;
    orderWithFences(*access);
    if (isa<LoadInst, StoreInst>(access)) continue;
    const Space space = Address::of(*access).space();
    const uint64_t bytes = accessedBytes(*access);
    const uint64_t word = std::max(bytes, space == Space::Shared ? sharedWord : smallestWord);
    if (space == Space::Local) {
      makePlain(*access);
    } else if (bytes != word || !hasOperation(*access, space, context.target)) {
      makeLoop(*access, word);
    }
  }
}

}  // namespace smelt::lower

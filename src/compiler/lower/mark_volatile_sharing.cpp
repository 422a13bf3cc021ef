#include "compiler/lower/mark_volatile_sharing.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

void convergeBefore(Instruction& position, const DebugLoc& location) {
  const Instruction* previous = position.getPrevNode();
  if (previous != nullptr && primitiveOf(*previous) == Primitive::Converge) return;
  IRBuilder<> builder(&position);
  builder.SetCurrentDebugLocation(location);
  createPrimitive(builder, Primitive::Converge, builder.getVoidTy());
}

SmallVector<Instruction*> findVolatileSharing(Function& function) {
  SmallVector<Instruction*> accesses = collect(function);
  erase_if(accesses, [](const Instruction* each) {
    return !isa<LoadInst, StoreInst>(each) || !each->isVolatile();
  });
  if (accesses.empty()) return accesses;
  const PointerSpaces spaces(function);
  const auto reaches = [&](Instruction* access, Space space) {
    return is_contained(spaces.of(accessedPointer(*access)->get()), space);
  };
  const auto global =
      filter_to_vector(accesses, [&](Instruction* each) { return reaches(each, Space::Global); });
  const bool exchangesGlobally =
      any_of(global, IsaPred<LoadInst>) && any_of(global, IsaPred<StoreInst>);
  erase_if(accesses, [&](Instruction* each) {
    return !reaches(each, Space::Shared) && !(exchangesGlobally && reaches(each, Space::Global));
  });
  return accesses;
}

}  // namespace

void markVolatileSharing(Function& function, Context& context) {
  for (Instruction* access : findVolatileSharing(function)) {
    convergeBefore(*access, access->getDebugLoc());
    if (isa<StoreInst>(access)) convergeBefore(*access->getNextNode(), access->getDebugLoc());
  }
  const SyncScope::ID block = function.getContext().getOrInsertSyncScopeID("block");
  for (FenceInst* fence : collect<FenceInst>(function)) {
    if (fence->getSyncScopeID() == block) convergeBefore(*fence, fence->getDebugLoc());
  }
}

}  // namespace smelt::lower

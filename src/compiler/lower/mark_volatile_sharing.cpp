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

}  // namespace

void markVolatileSharing(Function& function, Context& context) {
  if (none_of(instructions(function), [](const Instruction& each) { return each.isVolatile(); })) {
    return;
  }
  const PointerSpaces spaces(function);
  for (Instruction* access : collect(function)) {
    if (!isa<LoadInst, StoreInst>(access) || !access->isVolatile()) continue;
    if (!is_contained(spaces.of(accessedPointer(*access)->get()), Space::Shared)) continue;
    convergeBefore(*access, access->getDebugLoc());
    if (isa<StoreInst>(access)) convergeBefore(*access->getNextNode(), access->getDebugLoc());
  }
}

}  // namespace smelt::lower

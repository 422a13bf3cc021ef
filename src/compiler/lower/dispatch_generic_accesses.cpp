#include "compiler/lower/dispatch_generic_accesses.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

void confine(Instruction& access, Space space) {
  IRBuilder<> builder(&access);
  Use& pointer = *accessedPointer(access);
  pointer.set(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(static_cast<unsigned>(space))));
}

/// Copies `access` into a branch taken for `space`, and leaves the original in the other branch.
void peelOff(Instruction& access, Space space) {
  IRBuilder<> builder(&access);
  Value* test = createPrimitive(
      builder, Primitive::IsInSpace, builder.getInt1Ty(),
      {accessedPointer(access)->get(), builder.getInt32(static_cast<uint32_t>(space))});
  Instruction* matched = nullptr;
  Instruction* otherwise = nullptr;
  SplitBlockAndInsertIfThenElse(test, access.getIterator(), &matched, &otherwise);
  Instruction* copy = access.clone();
  copy->insertBefore(matched->getIterator());
  confine(*copy, space);

  builder.SetInsertPoint(access.getNextNode());
  access.moveBefore(otherwise->getIterator());
  if (access.getType()->isVoidTy()) return;
  PHINode* result = builder.CreatePHI(accessedType(access), 2);
  const bool isSwap = isa<AtomicCmpXchgInst>(access);
  if (isSwap) {
    // Of its two results, splitComposites has left only the old value in use.
    for (User* user : make_early_inc_range(access.users()))
      replace(*cast<Instruction>(user), result);
  } else {
    access.replaceAllUsesWith(result);
  }
  for (Instruction* each : {copy, &access}) {
    builder.SetInsertPoint(each->getNextNode());
    result->addIncoming(isSwap ? builder.CreateExtractValue(each, 0) : each, each->getParent());
  }
}

}  // namespace

void dispatchGenericAccesses(Function& function, Context& context) {
  const PointerSpaces spaces(function);
  SmallVector<std::pair<Instruction*, SmallVector<Space, 3>>> generic;
  for (Instruction* access : collectAccesses(function)) {
    auto candidates = spaces.of(accessedPointer(*access)->get());
    if (candidates.size() > 1) generic.emplace_back(access, std::move(candidates));
  }
  for (const auto& [access, candidates] : generic) {
    for (const Space space : drop_end(candidates)) peelOff(*access, space);
    confine(*access, candidates.back());
  }
}

}  // namespace smelt::lower

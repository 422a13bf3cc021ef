#include "compiler/lower/lower_indirect_calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/xxhash.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using Functions = SmallSetVector<Function*, 8>;

/// Even, as a pointer to a member function requires, and with no tag in its top bits.
ConstantInt* numberOf(const Function& function) {
  constexpr uint64_t usableBits = 0xffff'ffff'fff0;
  const bool isFileLocal =
      function.getName().starts_with("_ZL") || function.getName().contains("_GLOBAL__N_");
  const std::string name =
      (function.getName() + (isFileLocal ? function.getParent()->getSourceFileName() : "")).str();
  return ConstantInt::get(Type::getInt64Ty(function.getContext()), xxh3_64bits(name) & usableBits);
}

bool isAddress(const Use& use) {
  const auto* call = dyn_cast<CallBase>(use.getUser());
  return call == nullptr || !call->isCallee(&use);
}

/// The position of a virtual call's function in the object's table.
std::optional<uint64_t> virtualSlot(const CallInst& call) {
  const auto* entry = dyn_cast<LoadInst>(call.getCalledOperand());
  const auto* step =
      entry != nullptr ? dyn_cast<GetElementPtrInst>(entry->getPointerOperand()) : nullptr;
  if (step == nullptr || step->getNumIndices() != 1 || !step->hasAllConstantIndices())
    return std::nullopt;
  const auto* table = dyn_cast<LoadInst>(step->getPointerOperand());
  if (table == nullptr || !table->getName().starts_with("vtable") ||
      !step->getName().starts_with("vfn"))
    return std::nullopt;
  return cast<ConstantInt>(step->getOperand(1))->getZExtValue();
}

/// Adds the functions that may lie at `slot`. Offsets and type information come before the first
/// function, and an entry that is never used may be null too, so a table can begin at any of them.
void addVirtuals(const Constant& table, uint64_t slot, Functions& found) {
  for (unsigned start = 0; start + slot < table.getNumOperands(); ++start) {
    if (auto* function = dyn_cast<Function>(table.getOperand(start + slot)->stripPointerCasts()))
      found.insert(function);
    if (isa<Function>(table.getOperand(start)->stripPointerCasts())) return;
  }
}

Functions findTargets(CallInst& call, const Functions& addressed) {
  Functions targets;
  if (const std::optional<uint64_t> slot = virtualSlot(call)) {
    for (const GlobalVariable& group : call.getModule()->globals()) {
      const bool isGroup =
          group.getName().starts_with("_ZTV") || group.getName().starts_with("_ZTC");
      if (!isGroup || !group.hasInitializer()) continue;
      for (const Value* table : group.getInitializer()->operands())
        addVirtuals(*cast<Constant>(table), *slot, targets);
    }
  } else {
    targets = addressed;
  }
  targets.remove_if([&](const Function* each) {
    return each->getFunctionType() != call.getFunctionType() ||
           each->getName().starts_with("__cxa_") || isKernel(*each);
  });
  return targets;
}

void switchOver(CallInst& call, const Functions& targets) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call, "called");
  const auto createBlock = [&](const Twine& name) {
    return BasicBlock::Create(call.getContext(), name, before->getParent(), after);
  };
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode* result =
      call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), targets.size());

  builder.SetInsertPoint(before);
  BasicBlock* unknown = createBlock("no.function");
  SwitchInst* choice = builder.CreateSwitch(asInteger(builder, call.getCalledOperand()), unknown);
  builder.SetInsertPoint(unknown);
  callLibrary(builder, "__smelt_unknown_function", builder.getVoidTy(), {});
  createPrimitive(builder, Primitive::Exit, builder.getVoidTy());
  builder.CreateUnreachable();
  for (Function* target : targets) {
    builder.SetInsertPoint(createBlock("call"));
    choice->addCase(numberOf(*target), builder.GetInsertBlock());
    auto* direct = builder.Insert(cast<CallInst>(call.clone()));
    direct->setCalledFunction(target);
    if (result != nullptr) result->addIncoming(direct, direct->getParent());
    builder.CreateBr(after);
  }
  replace(call, result);
}

}  // namespace

void lowerIndirectCalls(Module& module, Context& context) {
  Functions addressed;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (any_of(function.uses(), isAddress)) addressed.insert(&function);
  }
  for (Function& function : module) {
    for (CallInst* call : collect<CallInst>(function)) {
      if (call->isIndirectCall()) switchOver(*call, findTargets(*call, addressed));
    }
  }
  for (Function* function : addressed) {
    function->replaceUsesWithIf(ConstantExpr::getIntToPtr(numberOf(*function), function->getType()),
                                isAddress);
  }
}

}  // namespace smelt::lower

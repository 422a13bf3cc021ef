#include "compiler/lower/drop_restrict.h"

#include <llvm/ADT/SetVector.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool ordersThreads(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call != nullptr && call->isInlineAsm() && call->mayHaveSideEffects()) return true;
  return synchronizes(instruction) || instruction.isAtomic() || instruction.isVolatile();
}

SmallSetVector<Function*, 16> findSynchronizing(Module& module) {
  SmallSetVector<Function*, 16> found;
  for (Function& function : module) {
    if (any_of(instructions(function), ordersThreads)) found.insert(&function);
  }
  for (size_t i = 0; i < found.size(); ++i) {
    for (User* user : found[i]->users()) {
      if (auto* call = dyn_cast<CallBase>(user)) found.insert(call->getFunction());
    }
  }
  return found;
}

void dropRestrict(Argument& parameter) {
  parameter.removeAttr(Attribute::NoAlias);
  for (User* user : parameter.getParent()->users()) {
    if (auto* call = dyn_cast<CallBase>(user))
      call->removeParamAttr(parameter.getArgNo(), Attribute::NoAlias);
  }
}

}  // namespace

void dropRestrictInFunctions(Module& module, Context& context) {
  for (Function* function : findSynchronizing(module)) {
    if (!isKernel(*function)) for_each(function->args(), dropRestrict);
  }
}

void dropRestrictInKernels(Module& module, Context& context) {
  for (Function* function : findSynchronizing(module)) {
    for (Argument& parameter : function->args()) {
      if (parameter.hasNoAliasAttr() && mayBeWritten(parameter)) dropRestrict(parameter);
    }
  }
}

}  // namespace smelt::lower

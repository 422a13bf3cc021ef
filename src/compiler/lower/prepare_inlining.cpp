#include "compiler/lower/prepare_inlining.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/link_library.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;
namespace {

void prepareFunction(Function& function) {
  function.setComdat(nullptr);
  // LLVM inlines only between functions that agree on these.
  function.removeFnAttr("target-cpu");
  function.removeFnAttr("target-features");
  function.removeFnAttr(Attribute::OptimizeNone);
  for (CallBase* call : collect<CallBase>(function)) call->removeFnAttr(Attribute::NoInline);
  if (isKernel(function)) {
    function.setLinkage(GlobalValue::ExternalLinkage);
    return;
  }
  function.setLinkage(GlobalValue::InternalLinkage);
  if (function.hasFnAttribute(keptCallAttribute)) return;
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

void prepareVariable(GlobalVariable& variable) {
  variable.setComdat(nullptr);
  variable.setLinkage(variable.isExternallyInitialized() ? GlobalValue::ExternalLinkage
                                                         : GlobalValue::InternalLinkage);
}

}  // namespace

void prepareInlining(Module& module, Context& context) {
  removeFromUsedLists(module, [](Constant*) { return true; });
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (Function& function : module) {
    if (!function.isDeclaration()) prepareFunction(function);
  }
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.isDeclaration() && !variable.hasAppendingLinkage()) prepareVariable(variable);
  }
}

}  // namespace smelt::lower

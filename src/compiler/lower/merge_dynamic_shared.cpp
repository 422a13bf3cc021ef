#include "compiler/lower/merge_dynamic_shared.h"

#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;

void mergeDynamicShared(Module& module, Context& context) {
  GlobalVariable* first = nullptr;
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (!variable.isDeclaration() ||
        variable.getAddressSpace() != static_cast<unsigned>(Space::Shared))
      continue;
    if (first == nullptr) {
      first = &variable;
      continue;
    }
    first->setAlignment(std::max(first->getAlign().valueOrOne(), variable.getAlign().valueOrOne()));
    variable.replaceAllUsesWith(first);
    variable.eraseFromParent();
  }
}

}  // namespace smelt::lower

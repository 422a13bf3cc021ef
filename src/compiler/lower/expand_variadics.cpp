#include "compiler/lower/expand_variadics.h"

#include <llvm/Transforms/IPO/ExpandVariadics.h>

namespace smelt::lower {
using namespace llvm;

void expandVariadics(Module& module, Context& context) {
  ModuleAnalysisManager unused;
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, unused);
}

}  // namespace smelt::lower

#include "compiler/lower/lower_exits.h"

#include <llvm/Transforms/Utils/Local.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;

void lowerExits(Function& function, Context& context) {
  for (BasicBlock& block : function) {
    const auto exit = find_if(
        block, [](const Instruction& each) { return primitiveOf(each) == Primitive::Exit; });
    if (exit != block.end()) changeToUnreachable(&*exit);
  }
  removeUnreachableBlocks(function);
  Type* result = function.getReturnType();
  replaceEach<UnreachableInst>(function, [&](IRBuilder<>& builder, UnreachableInst&) {
    return result->isVoidTy() ? builder.CreateRetVoid()
                              : builder.CreateRet(Constant::getNullValue(result));
  });
}

}  // namespace smelt::lower

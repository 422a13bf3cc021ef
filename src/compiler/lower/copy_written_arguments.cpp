#include "compiler/lower/copy_written_arguments.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool mayBeWritten(const Value& pointer) {
  SmallVector<const Use*> pending(make_pointer_range(pointer.uses()));
  SmallPtrSet<const User*, 16> seen;
  while (!pending.empty()) {
    const Use* use = pending.pop_back_val();
    const User* user = use->getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
      if (seen.insert(user).second) append_range(pending, make_pointer_range(user->uses()));
      continue;
    }
    const bool isCopySource = isa<MemTransferInst>(user) && use->getOperandNo() == 1;
    if (!isCopySource && !isa<LoadInst, ICmpInst>(user)) return true;
  }
  return false;
}

}  // namespace

void copyWrittenArguments(Function& function, Context& context) {
  if (!isKernel(function)) return;
  IRBuilder<> builder(&function.getEntryBlock().front());
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr() || !mayBeWritten(parameter)) continue;
    Type* type = parameter.getParamByValType();
    const Align alignment = parameter.getParamAlign().valueOrOne();
    AllocaInst* copy = builder.CreateAlloca(type, nullptr, parameter.getName() + ".copy");
    copy->setAlignment(alignment);
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, alignment, &parameter, alignment,
                         function.getDataLayout().getTypeAllocSize(type));
  }
}

}  // namespace smelt::lower

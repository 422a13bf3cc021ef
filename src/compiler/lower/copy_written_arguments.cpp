#include "compiler/lower/copy_written_arguments.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;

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

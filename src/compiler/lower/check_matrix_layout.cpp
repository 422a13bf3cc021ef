#include "compiler/lower/check_matrix_layout.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {

void checkMatrixLayout(llvm::Function& function, Context& context) {
  if (!isKernel(function) || !usesPrimitive(function, Primitive::Multiply16x8x16)) return;
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  callLibrary(builder, "__smelt_check_matrix_layout", builder.getVoidTy(), {});
}

}  // namespace smelt::lower

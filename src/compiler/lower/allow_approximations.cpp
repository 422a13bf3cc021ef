#include "compiler/lower/allow_approximations.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

void allowApproximations(Function& function, Context& context) {
  for (Instruction& instruction : instructions(function)) {
    if (!isa<FPMathOperator>(instruction)) continue;
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const bool divides = instruction.getOpcode() == Instruction::FDiv;
    const bool takesRoot = call != nullptr && call->getIntrinsicID() == Intrinsic::sqrt;
    const bool isRelaxed =
        (divides && !context.options.preciseDivide) || (takesRoot && !context.options.preciseSqrt);
    if (isRelaxed && instruction.getType()->getScalarType()->isFloatTy())
      instruction.setHasApproxFunc(true);
  }
}

}  // namespace smelt::lower

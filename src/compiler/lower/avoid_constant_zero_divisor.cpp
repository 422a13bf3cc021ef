#include "compiler/lower/avoid_constant_zero_divisor.h"

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

void avoidConstantZeroDivisor(Function& function, Context& context) {
  replaceEach<BinaryOperator>(
      function, [](IRBuilder<>& builder, BinaryOperator& operation) -> Value* {
        const auto* divisor = dyn_cast<ConstantFP>(operation.getOperand(1));
        if (operation.getOpcode() != Instruction::FDiv || divisor == nullptr || !divisor->isZero())
          return nullptr;
        return builder.CreateFMul(
            operation.getOperand(0),
            ConstantFP::getInfinity(operation.getType(), divisor->isNegative()));
      });
}

}  // namespace smelt::lower

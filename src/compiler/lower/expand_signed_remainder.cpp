#include "compiler/lower/expand_signed_remainder.h"

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

void expandSignedRemainder(Function& function, Context& context) {
  replaceEach<BinaryOperator>(
      function, [](IRBuilder<>& builder, BinaryOperator& operation) -> Value* {
        if (operation.getOpcode() != Instruction::SRem) return nullptr;
        Value* dividend = operation.getOperand(0);
        Value* divisor = operation.getOperand(1);
        return builder.CreateSub(dividend,
                                 builder.CreateMul(builder.CreateSDiv(dividend, divisor), divisor));
      });
}

}  // namespace smelt::lower

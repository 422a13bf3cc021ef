#include "compiler/lower/guard_shifts.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Value* guard(IRBuilder<>& builder, BinaryOperator& shift) {
  if (!shift.isShift()) return nullptr;
  Value* value = shift.getOperand(0);
  Value* amount = shift.getOperand(1);
  const unsigned bits = shift.getType()->getIntegerBitWidth();
  if (computeKnownBits(amount, shift.getDataLayout()).getMaxValue().ult(bits)) return nullptr;
  Value* beyond = shift.getOpcode() == Instruction::AShr ? builder.CreateAShr(value, bits - 1)
                                                         : builder.getIntN(bits, 0);
  return builder.CreateSelect(builder.CreateICmpULE(amount, builder.getIntN(bits, bits - 1)),
                              builder.CreateBinOp(shift.getOpcode(), value, amount), beyond);
}

}  // namespace

void guardShifts(Function& function, Context& context) { replaceEach<BinaryOperator>(function, guard); }

}  // namespace smelt::lower

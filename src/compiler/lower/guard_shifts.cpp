#include "compiler/lower/guard_shifts.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/loop_facts.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool staysInWidth(const BinaryOperator& shift, const APInt& largestAmount) {
  return largestAmount.ult(shift.getType()->getScalarSizeInBits());
}

Value* guard(IRBuilder<>& builder, BinaryOperator& shift) {
  Value* value = shift.getOperand(0);
  Value* amount = shift.getOperand(1);
  const unsigned bits = shift.getType()->getScalarSizeInBits();
  Value* beyond = shift.getOpcode() == Instruction::AShr ? builder.CreateAShr(value, bits - 1)
                                                         : Constant::getNullValue(shift.getType());
  return builder.CreateSelect(
      builder.CreateICmpULE(amount, ConstantInt::get(shift.getType(), bits - 1)),
      builder.CreateBinOp(shift.getOpcode(), value, amount), beyond);
}

}  // namespace

void guardShifts(Function& function, Context& context) {
  SmallVector<BinaryOperator*> shifts = collect<BinaryOperator>(function);
  erase_if(shifts, [](const BinaryOperator* each) {
    return !each->isShift() ||
           staysInWidth(*each,
                        computeKnownBits(each->getOperand(1), each->getDataLayout()).getMaxValue());
  });
  if (shifts.empty()) return;
  LoopFacts facts(function);
  erase_if(shifts, [&](const BinaryOperator* each) {
    return each->getType()->isIntegerTy() &&
           staysInWidth(*each, facts.evolution.getUnsignedRangeMax(
                                   facts.evolution.getSCEV(each->getOperand(1))));
  });
  for (BinaryOperator* shift : shifts) {
    IRBuilder<> builder(shift);
    replace(*shift, guard(builder, *shift));
  }
}

}  // namespace smelt::lower

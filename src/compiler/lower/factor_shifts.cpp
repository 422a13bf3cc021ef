#include "compiler/lower/factor_shifts.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
using namespace PatternMatch;
namespace {

Value* factor(IRBuilder<>& builder, BinaryOperator& shift) {
  Value* isSet = nullptr;
  Value* start = nullptr;
  const APInt* step = nullptr;
  Type* type = shift.getType();
  // Since the sum does not wrap, `start` is within the width whenever the sum is.
  if (!match(&shift, m_Shl(m_ZExt(m_Value(isSet)), m_NUWAddLike(m_Value(start), m_APInt(step)))) ||
      !isSet->getType()->isIntegerTy(1) || step->uge(type->getIntegerBitWidth())) {
    return nullptr;
  }
  Value* bit = builder.getInt(APInt::getOneBitSet(step->getBitWidth(), step->getZExtValue()));
  return builder.CreateShl(builder.CreateSelect(isSet, bit, Constant::getNullValue(type)), start);
}

}  // namespace

void factorShifts(Function& function, Context& context) {
  if (context.target.gainsByUnrolling) replaceEach<BinaryOperator>(function, factor);
}

}  // namespace smelt::lower

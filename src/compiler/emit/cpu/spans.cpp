#include "compiler/emit/cpu/spans.h"

#include <llvm/ADT/SetVector.h>

namespace smelt::cpu {
namespace {

using namespace llvm;
using shader::Op;
using shader::Shape;

std::vector<const shader::Instruction*> findInputs(const shader::Function& kernel) {
  SetVector<const shader::Instruction*, std::vector<const shader::Instruction*>> inputs;
  const auto isKnown = [&](const shader::Instruction* operand) {
    return operand->op == Op::Constant || inputs.contains(operand);
  };
  shader::walk(kernel.body, [&](const shader::Instruction& each) {
    const Shape shape = shapeOf(each.op);
    if (shape != Shape::Access && shape != Shape::Other && all_of(each.operands, isKnown))
      inputs.insert(&each);
  });
  return inputs.takeVector();
}

bool rises(const Uniformity& uniformity, const shader::Instruction* value) {
  return uniformity.exactStride(value).value_or(0) > 0;
}

}  // namespace

SteadyValues findSteadyValues(const shader::Function& kernel, unsigned width) {
  SteadyValues steady = {.inputs = findInputs(kernel)};
  const Uniformity plain(kernel, width);
  for (const shader::Instruction* each : steady.inputs) {
    if ((each->op == Op::SignExtend || each->op == Op::ZeroExtend) &&
        rises(plain, each->operands[0]))
      steady.values.push_back(each);
  }
  const Uniformity extended(kernel, width, steady.values);
  for (const shader::Instruction* each : steady.inputs) {
    if (shapeOf(each->op) != Shape::IntegerTest) continue;
    const shader::Instruction* left = each->operands[0];
    const shader::Instruction* right = each->operands[1];
    if ((rises(extended, left) && !extended.varies(right)) ||
        (rises(extended, right) && !extended.varies(left)))
      steady.values.push_back(each);
  }
  return steady;
}

Value* measureSpan(Values& values, const SteadyValues& steady) {
  IRBuilder<>& builder = values.builder;
  Value* steps = builder.getInt64(INT32_MAX);
  for (const shader::Instruction* each : steady.values) {
    const bool leftRises = rises(values.uniformity, each->operands[0]);
    const shader::Instruction* index = each->operands[leftRises ? 0 : 1];
    Value* first = values.heldFor(index);
    Type* type = first->getType();
    Value* one = ConstantInt::get(type, 1);
    const auto endBefore = [&](Value* border) {
      Value* room = builder.CreateSub(builder.CreateSub(border, first), one);
      room = builder.CreateUDiv(builder.CreateZExt(room, steps->getType()),
                                builder.getInt64(*values.uniformity.exactStride(index)));
      steps = builder.CreateBinaryIntrinsic(Intrinsic::umin, steps, room);
    };
    const bool isSigned = is_contained({Op::SignExtend, Op::SLess, Op::SLessEqual}, each->op);
    const unsigned bits = type->getIntegerBitWidth();
    endBefore(builder.getInt(isSigned ? APInt::getSignMask(bits) : APInt::getZero(bits)));
    if (each->operands.size() == 1) continue;
    Value* fixed = values.heldFor(each->operands[leftRises ? 1 : 0]);
    endBefore(fixed);
    endBefore(builder.CreateAdd(fixed, one));
  }
  return builder.CreateAdd(builder.CreateTrunc(steps, builder.getInt32Ty()), builder.getInt32(1));
}

}  // namespace smelt::cpu

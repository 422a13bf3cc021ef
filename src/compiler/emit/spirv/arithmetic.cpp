#include "compiler/emit/spirv/arithmetic.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "image/image.h"

namespace smelt::spirv {
namespace {

using shader::Op;
using enum spv::Op;

spv::Op coreOperation(Op op, bool onBooleans) {
  switch (op) {
    case Op::Add:
      return OpIAdd;
    case Op::Sub:
      return OpISub;
    case Op::Mul:
      return OpIMul;
    case Op::UDiv:
      return OpUDiv;
    case Op::SDiv:
      return OpSDiv;
    case Op::URem:
      return OpUMod;
    case Op::Shl:
      return OpShiftLeftLogical;
    case Op::LShr:
      return OpShiftRightLogical;
    case Op::AShr:
      return OpShiftRightArithmetic;
    case Op::And:
      return onBooleans ? OpLogicalAnd : OpBitwiseAnd;
    case Op::Or:
      return onBooleans ? OpLogicalOr : OpBitwiseOr;
    case Op::Xor:
      return onBooleans ? OpLogicalNotEqual : OpBitwiseXor;
    case Op::CountOnes:
      return OpBitCount;
    case Op::ReverseBits:
      return OpBitReverse;
    case Op::Equal:
      return OpIEqual;
    case Op::NotEqual:
      return OpINotEqual;
    case Op::ULess:
      return OpULessThan;
    case Op::ULessEqual:
      return OpULessThanEqual;
    case Op::SLess:
      return OpSLessThan;
    case Op::SLessEqual:
      return OpSLessThanEqual;
    case Op::FAdd:
      return OpFAdd;
    case Op::FSub:
      return OpFSub;
    case Op::FMul:
      return OpFMul;
    case Op::FDiv:
      return OpFDiv;
    case Op::FNeg:
      return OpFNegate;
    case Op::FEqual:
      return OpFOrdEqual;
    case Op::FNotEqual:
      return OpFUnordNotEqual;
    case Op::FLess:
      return OpFOrdLessThan;
    case Op::FLessEqual:
      return OpFOrdLessThanEqual;
    case Op::IsNan:
      return OpIsNan;
    case Op::Truncate:
    case Op::ZeroExtend:
      return OpUConvert;
    case Op::SignExtend:
      return OpSConvert;
    case Op::FloatToFloat:
      return OpFConvert;
    case Op::FloatToSigned:
      return OpConvertFToS;
    case Op::FloatToUnsigned:
      return OpConvertFToU;
    case Op::SignedToFloat:
      return OpConvertSToF;
    case Op::UnsignedToFloat:
      return OpConvertUToF;
    case Op::Bitcast:
      return OpBitcast;
    case Op::Select:
      return OpSelect;
    case Op::Extract:
      return OpCompositeExtract;
    case Op::Compose:
      return OpCompositeConstruct;
    default:
      return OpExtInst;
  }
}

GLSLstd450 extendedOperation(Op op) {
  switch (op) {
    case Op::UMin:
      return GLSLstd450UMin;
    case Op::UMax:
      return GLSLstd450UMax;
    case Op::SMin:
      return GLSLstd450SMin;
    case Op::SMax:
      return GLSLstd450SMax;
    case Op::LeadingZeros:
      return GLSLstd450FindUMsb;
    case Op::TrailingZeros:
      return GLSLstd450FindILsb;
    case Op::Sqrt:
      return GLSLstd450Sqrt;
    case Op::FMin:
      return GLSLstd450NMin;
    case Op::FMax:
      return GLSLstd450NMax;
    case Op::FAbs:
      return GLSLstd450FAbs;
    case Op::Floor:
      return GLSLstd450Floor;
    case Op::Ceil:
      return GLSLstd450Ceil;
    case Op::Trunc:
      return GLSLstd450Trunc;
    case Op::Rint:
      return GLSLstd450RoundEven;
    case Op::Fma:
    case Op::MultiplyAdd:
      return GLSLstd450Fma;
    case Op::Rsqrt:
      return GLSLstd450InverseSqrt;
    case Op::Exp2:
      return GLSLstd450Exp2;
    case Op::Log2:
      return GLSLstd450Log2;
    case Op::Sin:
      return GLSLstd450Sin;
    case Op::Cos:
      return GLSLstd450Cos;
    default:
      llvm_unreachable("not an arithmetic operation");
  }
}

bool needsNoContraction(const Writer& writer, Op op) {
  // SPIRV-Cross would call unoptimised helpers, whose product loses the sign of a zero. The runtime
  // adds the decoration for every driver but MoltenVK.
  if (llvm::is_contained({Op::FAdd, Op::FSub, Op::FMul}, op)) return !writer.isForMoltenVk();
  return llvm::is_contained({Op::FDiv, Op::Fma, Op::MultiplyAdd, Op::FloatToFloat}, op);
}

/// NVIDIA's driver fuses sums but not differences, and makes a difference of any sum in which it
/// sees a negation. So that changes the sign's bit.
Id emitFusable(Body& body, const shader::Instruction& sum) {
  constexpr uint32_t signBit = 0x8000'0000;
  const Id real = body.writer.typeOf(sum.type);
  const Id word = body.writer.wordType();
  Words terms;
  for (const shader::Instruction* term : sum.operands) {
    if (term->op != Op::FNeg) {
      terms.emplace_back(body.idOf(term));
      continue;
    }
    const Id bits = body.compute(OpBitcast, word, {body.idOf(term->operands[0])});
    terms.emplace_back(body.compute(
        OpBitcast, real, {body.compute(OpBitwiseXor, word, {bits, body.writer.word(signBit)})}));
  }
  return body.compute(OpFAdd, real, {body.compute(OpFMul, real, {terms[0], terms[1]}), terms[2]});
}

bool isConstant(const shader::Instruction* value, uint64_t bits) {
  return value->op == Op::Constant && value->immediate == bits;
}

/// `x == 0 ? 0 : trailing zeros + 1` needs no choice, since GLSL gives -1 for no bit.
bool findsFirstSet(const shader::Instruction& choice) {
  if (choice.op != Op::Select || !isConstant(choice.operands[1], 0)) return false;
  const shader::Instruction& test = *choice.operands[0];
  const shader::Instruction& sum = *choice.operands[2];
  if (test.op != Op::Equal || !isConstant(test.operands[1], 0) || sum.op != Op::Add ||
      !isConstant(sum.operands[1], 1)) {
    return false;
  }
  const shader::Instruction& count = *sum.operands[0];
  return count.op == Op::TrailingZeros && count.immediate != 0 &&
         count.operands[0] == test.operands[0];
}

}  // namespace

Id emitArithmetic(Body& body, const shader::Instruction& instruction) {
  Writer& writer = body.writer;
  const Op op = instruction.op;
  const Id type = writer.typeOf(instruction.type);
  const spv::Op core = coreOperation(op, instruction.type.isBool());
  if (op == Op::MultiplyAdd && body.target.fusesByItself &&
      instruction.type.scalar == shader::Scalar::F32) {
    return emitFusable(body, instruction);
  }
  if (findsFirstSet(instruction)) return body.idOf(instruction.operands[2]);
  Words operands = body.operandsOf(instruction);
  if (core == OpExtInst) operands.insert(operands.begin(), {writer.glsl(), extendedOperation(op)});
  if (op == Op::Extract) operands.emplace_back(instruction.immediate);
  const Id result = body.compute(core, type, operands);

  if (needsNoContraction(writer, op)) writer.decorate(result, spv::Decoration::NoContraction);
  if (op == Op::Fma) writer.requireFeatures(image::FusedMultiplyAdd);
  if ((op == Op::Trunc || op == Op::Rint) && instruction.type.scalar == shader::Scalar::F64) {
    writer.requireFeatures(image::Float64Rounding);
  }
  // GLSL gives the bit's position, and -1 if there is none.
  if (op == Op::LeadingZeros) return body.compute(OpISub, type, {writer.word(31), result});
  if (op != Op::TrailingZeros || instruction.immediate != 0) return result;
  return body.compute(OpExtInst, type, {writer.glsl(), GLSLstd450UMin, result, writer.word(32)});
}

}  // namespace smelt::spirv

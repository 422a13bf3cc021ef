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

}  // namespace

Id emitArithmetic(Body& body, const shader::Instruction& instruction) {
  Writer& writer = body.writer;
  const Op op = instruction.op;
  const Id type = writer.typeOf(instruction.type);
  const spv::Op core = coreOperation(op, instruction.type.isBool());
  Words operands = body.operandsOf(instruction);
  if (op == Op::MultiplyAdd && body.target.fusesByItself &&
      instruction.type.scalar == shader::Scalar::F32) {
    return body.compute(OpFAdd, type,
                        {body.compute(OpFMul, type, {operands[0], operands[1]}), operands[2]});
  }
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

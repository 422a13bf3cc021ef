#include "compiler/emit/spirv/warps.h"

#include "image/image.h"

namespace smelt::spirv {
namespace {

using shader::Instruction;
using shader::Op;
using shader::Scalar;
using spv::Capability;
using enum spv::Op;

Id inSubgroup(Body& body, Capability capability, spv::Op op, shader::Type type, Words operands) {
  requireWarps(body.writer, capability);
  operands.insert(operands.begin(), body.writer.word(spv::Scope::Subgroup));
  return body.compute(op, body.writer.typeOf(type), operands);
}

/// Vulkan does not say what a lane gets whose source is outside the warp. NVIDIA's keep their own.
Id shift(Body& body, const Instruction& shuffle) {
  constexpr uint32_t lanes = 32;
  Writer& writer = body.writer;
  const bool isUp = shuffle.op == Op::ShuffleUp;
  const Words operands = body.operandsOf(shuffle);
  const Id moved = inSubgroup(body, Capability::GroupNonUniformShuffleRelative,
                              isUp ? OpGroupNonUniformShuffleUp : OpGroupNonUniformShuffleDown,
                              shuffle.type, operands);
  const Id word = writer.wordType();
  const Id truth = writer.typeOf({Scalar::Bool});
  const Id rank = body.loadBuiltIn(spv::BuiltIn::LocalInvocationIndex, {Scalar::I32});
  const Id lane = body.compute(OpBitwiseAnd, word, {rank, writer.word(lanes - 1)});
  const Id source = body.compute(isUp ? OpISub : OpIAdd, word, {lane, operands[1]});
  const Id isInside = body.compute(OpULessThan, truth, {source, writer.word(lanes)});
  const Id isNvidia = body.compute(
      OpINotEqual, truth,
      {body.interface.pipelineConstant(image::PipelineConstant::IsNvidia), writer.word(0)});
  return body.compute(OpSelect, writer.typeOf(shuffle.type),
                      {body.compute(OpLogicalOr, truth, {isInside, isNvidia}), moved, operands[0]});
}

}  // namespace

void requireWarps(Writer& writer, Capability capability) {
  writer.require(capability);
  writer.requireFeatures(image::Subgroup32);
}

Id emitAcrossLanes(Body& body, const Instruction& instruction) {
  const shader::Type type = instruction.type;
  const Words operands = body.operandsOf(instruction);
  switch (instruction.op) {
    case Op::Shuffle:
      return inSubgroup(body, Capability::GroupNonUniformShuffle, OpGroupNonUniformShuffle, type,
                        operands);
    case Op::ShuffleXor:
      return inSubgroup(body, Capability::GroupNonUniformShuffle, OpGroupNonUniformShuffleXor, type,
                        operands);
    case Op::Ballot:
      return body.compute(OpCompositeExtract, body.writer.typeOf(type),
                          {inSubgroup(body, Capability::GroupNonUniformBallot,
                                      OpGroupNonUniformBallot, {Scalar::I32, 4}, operands),
                           0});
    case Op::WarpOr:
      return inSubgroup(body, Capability::GroupNonUniformArithmetic, OpGroupNonUniformBitwiseOr,
                        type, {spv::GroupOperation::Reduce, operands[0]});
    default:
      return shift(body, instruction);
  }
}

}  // namespace smelt::spirv

#include "compiler/emit/cpu/uniformity.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace smelt::cpu {

using shader::Instruction;
using shader::Op;

Uniformity::Uniformity(const shader::Function& function, unsigned width) : width_(width) {
  varying_.insert_range(function.parameters);
  size_t known = 0;
  do {
    known = varying_.size();
    visit(function.body, {});
  } while (varying_.size() != known);
}

void Uniformity::visit(const shader::Region& region, const Nesting& nesting) {
  for (const Instruction* instruction : region) {
    const Op op = instruction->op;
    if (derivesVarying(*instruction)) varying_.insert(instruction);
    if (op == Op::Variable) variableDepths_[instruction] = nesting.depth;
    if (op == Op::Break && nesting.divergentDepth > nesting.loopDepth)
      varying_.insert(nesting.loop);
    if (op == Op::Assign) {
      // All lanes that go round a loop again pass the one assignment of each loop variable.
      const Instruction* variable = instruction->operands[0];
      const bool skipsLanes =
          variable->op == Op::Variable && nesting.divergentDepth > variableDepths_[variable];
      if (skipsLanes || varies(instruction)) varying_.insert(variable);
    }
    if (op != Op::If && op != Op::Loop) continue;
    Nesting inner = nesting;
    ++inner.depth;
    if (varies(instruction)) inner.divergentDepth = inner.depth;
    if (op == Op::Loop) {
      inner.loop = instruction;
      inner.loopDepth = inner.depth;
    }
    visit(instruction->body, inner);
    visit(instruction->otherwise, inner);
  }
}

bool Uniformity::derivesVarying(const Instruction& value) const {
  switch (value.op) {
    case Op::ThreadRank:
    case Op::ThreadIndex:
    case Op::Atomic:
    case Op::CompareExchange:
    case Op::Call:
      return true;
    case Op::Ballot:
      return false;
    case Op::Shuffle:
      return varies(value.operands[1]);
    default:
      return value.memory.space == shader::Space::Local ||
             llvm::any_of(value.operands,
                          [&](const Instruction* operand) { return varies(operand); });
  }
}

std::optional<int64_t> Uniformity::likelyStride(const Instruction* value) {
  if (!varies(value)) return 0;
  if (const auto known = strides_.find(value); known != strides_.end()) return known->second;
  constexpr int64_t largest = 1 << 16;
  std::optional<int64_t> stride = guessStride(*value);
  if (stride && std::abs(*stride) > largest) stride.reset();
  strides_[value] = stride;
  return stride;
}

std::optional<int64_t> Uniformity::guessStride(const Instruction& value) {
  const Op op = value.op;
  if (op == Op::ThreadRank || op == Op::ThreadIndex) return value.immediate == 0 ? 1 : 0;
  if (llvm::is_contained({Op::Parameter, Op::Variable, Op::Atomic, Op::CompareExchange, Op::Call},
                         op))
    return std::nullopt;
  const auto strides = llvm::map_to_vector(
      value.operands, [&](const Instruction* each) { return likelyStride(each); });
  if (llvm::all_of(strides, [](std::optional<int64_t> stride) { return stride == 0; })) return 0;
  if (op == Op::Select) return strides[1] == 0 ? strides[2] : strides[1];
  if (llvm::is_contained({Op::Read, Op::LoopVariable, Op::Truncate, Op::ZeroExtend, Op::SignExtend},
                         op))
    return strides[0];

  const std::optional<int64_t> left = strides.front();
  const std::optional<int64_t> right = strides.back();
  if (strides.size() != 2 || !left || !right) return std::nullopt;
  if (llvm::is_contained({Op::Add, Op::Or, Op::UMin, Op::UMax, Op::SMin, Op::SMax}, op))
    return *left + *right;
  if (op == Op::Sub) return *left - *right;
  if (op == Op::URem) return left;
  if (op == Op::UDiv || op == Op::SDiv) return 0;
  if (value.operands[1]->op != Op::Constant) return std::nullopt;
  return guessWithConstant(op, *left, value.operands[1]->immediate);
}

std::optional<int64_t> Uniformity::guessWithConstant(Op op, int64_t stride,
                                                     uint64_t constant) const {
  const bool isShift = op == Op::Shl || op == Op::LShr || op == Op::AShr;
  const int64_t factor = isShift ? int64_t{1} << (constant % 32) : static_cast<int32_t>(constant);
  if (op == Op::Mul || op == Op::Shl) return stride * factor;
  if (isShift && stride % factor == 0) return stride / factor;
  if (isShift && stride * width_ <= factor) return 0;
  const uint64_t laneBits = stride * (width_ - 1);
  if (op == Op::And && (constant & laneBits) == laneBits) return stride;
  if (op == Op::And && (constant & laneBits) == 0) return 0;
  return std::nullopt;
}

}  // namespace smelt::cpu

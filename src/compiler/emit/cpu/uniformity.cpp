#include "compiler/emit/cpu/uniformity.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace smelt::cpu {

using shader::Instruction;
using shader::Op;

constexpr int64_t largestStride = 1 << 16;

Uniformity::Uniformity(const shader::Function& function, unsigned width,
                       llvm::ArrayRef<const Instruction*> steady)
    : width_(width), steady_(llvm::from_range, steady) {
  varying_.insert_range(function.parameters);
  size_t known = 0;
  do {
    known = varying_.size();
    visit(function.body, {});
  } while (varying_.size() != known);
  shader::walk(function.body, [&](const Instruction& each) {
    if (each.op == Op::Assign) assigned_[each.operands[0]].push_back(each.operands[1]);
  });
  findExactStrides(function);
}

void Uniformity::visit(const shader::Region& region, const Nesting& nesting) {
  for (const Instruction* instruction : region) {
    const Op op = instruction->op;
    if (derivesVarying(*instruction)) varying_.insert(instruction);
    if (op == Op::Variable) {
      variableDepths_[instruction] = nesting.depth;
      if (instruction->operands.empty()) unassigned_.insert(instruction);
    }
    if (op == Op::Break && nesting.divergentDepth > nesting.loopDepth)
      varying_.insert(nesting.loop);
    if (op == Op::Assign) visitAssignment(*instruction, nesting);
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

void Uniformity::visitAssignment(const Instruction& assignment, const Nesting& nesting) {
  const Instruction* variable = assignment.operands[0];
  if (varies(&assignment)) varying_.insert(variable);
  // All lanes that go round a loop again pass the one assignment of each loop variable.
  if (variable->op == Op::LoopVariable) return;
  const unsigned depth = variableDepths_[variable];
  const bool isFirst = unassigned_.erase(variable) && nesting.loopDepth <= depth;
  if (nesting.divergentDepth <= depth) return;
  varying_.insert(variable);
  if (!isFirst) partialAssignments_.insert(&assignment);
}

bool Uniformity::derivesVarying(const Instruction& value) const {
  if (value.type.isBool() && steady_.contains(&value)) return false;
  switch (value.op) {
    case Op::ThreadIndex:
      return value.immediate == 0 || !staysInRow(width_);
    case Op::ThreadRank:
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

void Uniformity::findExactStrides(const shader::Function& function) {
  shader::walk(function.body, [&](const Instruction& value) {
    if (!varies(&value) || !value.type.isInteger() || value.type.lanes != 1) return;
    const std::optional<int64_t> stride = proveStride(value);
    if (stride && std::abs(*stride) <= largestStride) exactStrides_[&value] = *stride;
  });
}

std::optional<int64_t> Uniformity::exactStride(const Instruction* value) const {
  if (!varies(value)) return 0;
  const auto known = exactStrides_.find(value);
  return known == exactStrides_.end() ? std::nullopt : std::optional(known->second);
}

/// Whether `value` is a small multiple of the width, plus the lane's number.
bool Uniformity::isLaneIndex(const Instruction& value) const {
  if (value.op == Op::And) {
    const Instruction& bits = *value.operands[1];
    return bits.op == Op::Constant && bits.immediate % width_ == width_ - 1 &&
           isLaneIndex(*value.operands[0]);
  }
  return staysInRow(width_) ? value.op == Op::ThreadIndex && value.immediate == 0
                            : value.op == Op::ThreadRank;
}

/// Whether each round adds the same to all lanes of a loop variable.
bool Uniformity::movesInStep(const Instruction& variable) const {
  return llvm::all_of(assigned_.lookup(&variable), [&](const Instruction* next) {
    while (next->op == Op::Add && varies(next->operands[0]) != varies(next->operands[1]))
      next = next->operands[varies(next->operands[0]) ? 0 : 1];
    return next->op == Op::Read && next->operands[0] == &variable;
  });
}

std::optional<int64_t> Uniformity::proveStride(const Instruction& value) const {
  const Op op = value.op;
  if (op == Op::ThreadRank || isLaneIndex(value)) return 1;
  if (value.operands.empty()) return std::nullopt;
  const std::optional<int64_t> left = exactStride(value.operands[0]);
  if (!left) return std::nullopt;
  if (op == Op::Read || op == Op::Truncate || steady_.contains(&value)) return left;
  if (op == Op::ZeroExtend && isLaneIndex(*value.operands[0])) return left;
  if (op == Op::LoopVariable) return movesInStep(value) ? left : std::nullopt;
  if (value.operands.size() != 2) return std::nullopt;
  const Instruction& second = *value.operands[1];
  const std::optional<int64_t> right = exactStride(&second);
  if (op == Op::Add && right) return *left + *right;
  if (op == Op::Sub && right) return *left - *right;
  if (second.op != Op::Constant || second.immediate > largestStride) return std::nullopt;
  const auto constant = static_cast<int64_t>(second.immediate);
  if (op == Op::Mul) return *left * constant;
  if (op == Op::Shl && constant < 8) return *left * (1 << constant);
  return std::nullopt;
}

std::optional<int64_t> Uniformity::likelyStride(const Instruction* value) {
  if (const std::optional<int64_t> exact = exactStride(value)) return exact;
  if (const auto known = strides_.find(value); known != strides_.end()) return known->second;
  strides_[value] = std::nullopt;  // A variable may depend on itself.
  std::optional<int64_t> stride = guessStride(*value);
  if (stride && std::abs(*stride) > largestStride) stride.reset();
  strides_[value] = stride;
  return stride;
}

std::optional<int64_t> Uniformity::guessStride(const Instruction& value) {
  const Op op = value.op;
  if (op == Op::ThreadRank || op == Op::ThreadIndex) return value.immediate == 0 ? 1 : 0;
  if (llvm::is_contained({Op::Parameter, Op::Atomic, Op::CompareExchange, Op::Call}, op))
    return std::nullopt;
  const auto strideOf = [&](const Instruction* each) { return likelyStride(each); };
  auto strides = llvm::map_to_vector(value.operands, strideOf);
  if (op == Op::Variable) {
    llvm::append_range(strides, llvm::map_to_vector(assigned_.lookup(&value), strideOf));
    return !strides.empty() && llvm::all_equal(strides) ? strides[0] : std::nullopt;
  }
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

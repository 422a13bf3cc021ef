#include "compiler/emit/cpu/traversal.h"

#include "compiler/emit/cpu/uniformity.h"
#include "image/launch_abi.h"

namespace smelt::cpu {
namespace {

using shader::Instruction;
using shader::Op;

bool isWarpOperation(const Instruction& instruction) {
  return llvm::is_contained({Op::Shuffle, Op::Ballot, Op::WarpBarrier}, instruction.op);
}

/// Whether the kernel passes once along rows of global memory, and so gains nothing from the cache
/// by staying within a block.
bool streams(const shader::Function& kernel, unsigned width) {
  Uniformity uniformity(kernel, width);
  bool isPlain = true;
  shader::walk(kernel.body, [&](const Instruction& each) {
    if (each.op == Op::Load || each.op == Op::Store) {
      constexpr int64_t cacheLine = 64;
      const std::optional<int64_t> stride = uniformity.likelyStride(each.operands[0]);
      isPlain &=
          each.memory.space == shader::Space::Global && stride && std::abs(*stride) <= cacheLine;
    }
    isPlain &= !llvm::is_contained({Op::Loop, Op::Atomic, Op::CompareExchange}, each.op);
  });
  return isPlain;
}

/// Spans need a second copy of the code, and save little beside much arithmetic.
bool isShort(const shader::Function& kernel) {
  constexpr unsigned mostInstructions = 400;
  unsigned count = 0;
  shader::walk(kernel.body, [&](const Instruction&) { ++count; });
  return count <= mostInstructions;
}

/// Whether threadIdx.x is used in no way but as blockIdx.x * blockDim.x + threadIdx.x, and
/// blockIdx.x likewise.
bool usesOnlyGridColumn(const shader::Function& kernel) {
  static_assert(static_cast<int>(image::PipelineConstant::BlockDimX) == 0);
  const auto isX = [](const Instruction* value, Op op) {
    if (value->op == Op::ZeroExtend) value = value->operands[0];
    return value->op == op && value->immediate == 0;
  };
  const auto isBlockStart = [&](const Instruction* value) {
    return value->op == Op::Mul && llvm::any_of(llvm::seq(2), [&](int side) {
             return isX(value->operands[side], Op::BlockIndex) &&
                    isX(value->operands[1 - side], Op::PipelineConstant);
           });
  };
  const auto isColumn = [&](const Instruction* value) {
    return value->op == Op::Add && llvm::any_of(llvm::seq(2), [&](int side) {
             return isBlockStart(value->operands[side]) &&
                    isX(value->operands[1 - side], Op::ThreadIndex);
           });
  };
  const auto isPart = [&](const Instruction* value) {
    return isX(value, Op::ThreadIndex) || isX(value, Op::BlockIndex) || isBlockStart(value);
  };
  return !shader::anyInstruction(kernel, [&](const Instruction& each) {
    return each.op == Op::ThreadRank ||
           (llvm::any_of(each.operands, isPart) && !isPart(&each) && !isColumn(&each));
  });
}

bool dependsOnGridWidth(const Instruction* value, unsigned depth) {
  if (value->op == Op::Argument) return value->immediate == offsetof(image::LaunchHeader, gridDim);
  return depth > 0 &&
         llvm::is_contained({Op::Add, Op::Mul, Op::Shl, Op::ZeroExtend, Op::SignExtend},
                            value->op) &&
         llvm::any_of(value->operands, [&](const Instruction* operand) {
           return dependsOnGridWidth(operand, depth - 1);
         });
}

/// Whether a worker must finish one block before it begins the next. A call may be the checker's.
bool needsWholeWorker(const Instruction& instruction) {
  return instruction.op == Op::Barrier || instruction.memory.space == shader::Space::Shared ||
         instruction.op == Op::Call;
}

}  // namespace

bool yieldsEachRound(const shader::Function& function, const Instruction& loop) {
  // Each group that has yielded keeps its local arrays, which would crowd the cache.
  if (loop.op != Op::Loop || !function.isKernel || !function.arrays.empty()) return false;
  bool strides = false;
  bool accesses = false;
  bool waits = false;
  shader::walk(loop.body, [&](const Instruction& each) {
    constexpr unsigned deepest = 5;
    strides |= each.op == Op::Assign && each.operands[0]->op == Op::LoopVariable &&
               dependsOnGridWidth(each.operands[1], deepest);
    accesses |=
        shapeOf(each.op) == shader::Shape::Access && each.memory.space == shader::Space::Global;
    waits |= each.op == Op::Barrier;
  });
  return strides && accesses && !waits;
}

Traversal chooseTraversal(const shader::Function& kernel, const Processor& processor) {
  const unsigned width =
      shader::anyInstruction(kernel, isWarpOperation) ? warpSize : processor.width;
  if (shader::anyInstruction(kernel, needsWholeWorker)) return {width, Order::Blocks};
  const auto yields = [&](const Instruction& each) { return yieldsEachRound(kernel, each); };
  if (shader::anyInstruction(kernel, yields)) return {width, Order::Batches};
  if (!staysInRow(width) || !streams(kernel, width)) return {width, Order::Blocks};
  const bool joins = isShort(kernel) && usesOnlyGridColumn(kernel);
  return {width, joins ? Order::JoinedRows : Order::Rows};
}

}  // namespace smelt::cpu

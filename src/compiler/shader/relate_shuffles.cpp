#include "compiler/shader/relate_shuffles.h"

#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "compiler/shader/editor.h"

namespace smelt::shader {
namespace {

constexpr uint32_t lanes = 32;
constexpr uint32_t mostThreads = 1024;

std::optional<uint32_t> fold(Op op, llvm::ArrayRef<uint32_t> values) {
  switch (op) {
    case Op::Add:
      return values[0] + values[1];
    case Op::Sub:
      return values[0] - values[1];
    case Op::And:
      return values[0] & values[1];
    case Op::Or:
      return values[0] | values[1];
    case Op::Xor:
      return values[0] ^ values[1];
    case Op::Equal:
      return values[0] == values[1];
    case Op::NotEqual:
      return values[0] != values[1];
    case Op::ULess:
      return values[0] < values[1];
    case Op::ULessEqual:
      return values[0] <= values[1];
    case Op::Select:
      return values[0] != 0 ? values[1] : values[2];
    default:
      return std::nullopt;
  }
}

/// What the thread of this rank computes, if a short formula of the rank alone gives that.
std::optional<uint32_t> evaluate(const Instruction& value, uint32_t rank, int depth = 6) {
  if (depth == 0 || (value.type != Type{Scalar::I32} && !value.type.isBool())) return std::nullopt;
  if (value.op == Op::Constant) return value.immediate;
  if (value.op == Op::ThreadRank) return rank;
  llvm::SmallVector<uint32_t, 3> values;
  for (const Instruction* operand : value.operands) {
    const std::optional<uint32_t> known = evaluate(*operand, rank, depth - 1);
    if (!known) return std::nullopt;
    values.push_back(*known);
  }
  return fold(value.op, values);
}

uint32_t sourceOf(Op op, uint32_t lane, uint32_t distance) {
  if (op == Op::ShuffleXor) return lane ^ distance;
  const uint32_t source = op == Op::ShuffleUp ? lane - distance : lane + distance;
  return source < lanes ? source : lane;
}

void relate(Editor& editor, Instruction& shuffle) {
  const Instruction& source = *shuffle.operands[1];
  const std::optional<uint32_t> ofFirst = evaluate(source, 0);
  const std::optional<uint32_t> ofLast = evaluate(source, lanes - 1);
  if (!ofFirst || !ofLast) return;
  for (const Op op : {Op::ShuffleXor, Op::ShuffleDown, Op::ShuffleUp}) {
    const uint32_t distance = op == Op::ShuffleUp ? lanes - 1 - *ofLast : *ofFirst;
    const auto fits = [&](uint32_t rank) {
      return evaluate(source, rank) == sourceOf(op, rank % lanes, distance);
    };
    if (distance >= lanes || !llvm::all_of(llvm::seq(mostThreads), fits)) continue;
    shuffle.op = op;
    shuffle.operands[1] = editor.constant(Scalar::I32, distance);
    return;
  }
}

}  // namespace

void relateShuffles(Function& function) {
  editEach(function, [](Editor& editor, Instruction& each) {
    if (each.op == Op::Shuffle) relate(editor, each);
  });
}

}  // namespace smelt::shader

// The video instructions, which work on bytes and half-words in wider arithmetic.
#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

/// A field of an operand, extended to 64 bits as the instruction's type for it says.
Value* field(Operation& op, size_t index, unsigned bits, unsigned position) {
  IRBuilder<>& builder = op.builder();
  Operand whole = op.operand(index);
  whole.selector.clear();
  Value* narrow = lower::extractBits(builder, op.read(whole, wordType), uint64_t{position} * bits,
                                     builder.getIntNTy(bits));
  return builder.CreateIntCast(narrow, builder.getInt64Ty(), op.type(index).isSigned());
}

/// The part of an operand that a selector such as .b2 names.
Value* selected(Operation& op, size_t index) {
  const StringRef selector = op.operand(index).selector;
  if (selector.empty()) return field(op, index, 32, 0);
  if (!llvm::is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, selector)) {
    op.fail();
    return op.builder().getInt64(0);
  }
  return field(op, index, selector.front() == 'b' ? 8 : 16, selector.back() - '0');
}

Value* combine(IRBuilder<>& builder, StringRef name, Value* left, Value* right) {
  if (name == "add") return builder.CreateAdd(left, right);
  if (name == "sub") return builder.CreateSub(left, right);
  if (name == "min") return builder.CreateBinaryIntrinsic(intrinsic::smin, left, right);
  if (name == "max") return builder.CreateBinaryIntrinsic(intrinsic::smax, left, right);
  if (name == "shl") return builder.CreateShl(left, right);
  if (name == "shr") return builder.CreateAShr(left, right);
  return builder.CreateBinaryIntrinsic(intrinsic::abs, builder.CreateSub(left, right),
                                       builder.getFalse());
}

/// .sat is left an error, because an H100 does not do what its description says.
void scalar(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* left = selected(op, 1);
  Value* right = selected(op, 2);
  if (op.name().starts_with("vsh")) {
    right = op.oneOf({"wrap", "clamp"}) == "wrap"
                ? builder.CreateAnd(right, 31)
                : builder.CreateBinaryIntrinsic(intrinsic::umin, right, builder.getInt64(32));
  }
  Value* result = combine(builder, op.name().drop_front(), left, right);
  if (const StringRef second = op.oneOf({"add", "min", "max"}); !second.empty()) {
    result = combine(builder, second, result,
                     builder.CreateIntCast(op.in(3), builder.getInt64Ty(), op.type().isSigned()));
  }
  op.out(builder.CreateTrunc(result, builder.getInt32Ty()));
}

void packed(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const unsigned count = op.name().back() - '0';
  const unsigned bits = 32 / count;
  if (!op.operand(1).selector.empty() || !op.operand(2).selector.empty()) return op.fail();
  const bool saturates = op.has("sat");
  Value* sum = op.in(3, wordType);
  llvm::SmallVector<Value*, 4> results;
  for (unsigned i = 0; i < count; ++i) {
    Value* left = field(op, 1, bits, i);
    Value* result =
        combine(builder, op.name().drop_front().drop_back(), left, field(op, 2, bits, i));
    if (saturates) result = clampToRange(builder, result, op.type().withBits(bits));
    sum = builder.CreateAdd(sum, builder.CreateTrunc(result, builder.getInt32Ty()));
    results.push_back(builder.CreateTrunc(result, builder.getIntNTy(bits)));
  }
  op.out(op.has("add") ? sum : lower::joinBits(builder, results, builder.getInt32Ty()), wordType);
}

constexpr Translation family[] = {
    {"vadd", scalar},  {"vsub", scalar},      {"vabsdiff", scalar},  {"vmin", scalar},
    {"vmax", scalar},  {"vshl", scalar},      {"vshr", scalar},      {"vadd2", packed},
    {"vsub2", packed}, {"vabsdiff2", packed}, {"vmin2", packed},     {"vmax2", packed},
    {"vadd4", packed}, {"vsub4", packed},     {"vabsdiff4", packed}, {"vmin4", packed},
    {"vmax4", packed},
};

}  // namespace

bool translateVideo(Operation& operation) { return translateWith(family, operation); }

}  // namespace smelt::ptx

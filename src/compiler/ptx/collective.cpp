// Barriers, warp operations, special registers, and the end of a thread.
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

using lower::createPrimitive;
using lower::Primitive;

Value* threadRank(IRBuilder<>& builder) {
  return createPrimitive(builder, Primitive::ThreadRank, builder.getInt32Ty());
}

Value* laneOf(IRBuilder<>& builder) { return builder.CreateAnd(threadRank(builder), 31); }

Value* activeLanes(IRBuilder<>& builder) {
  return createPrimitive(builder, Primitive::ActiveMask, builder.getInt32Ty());
}

/// The last operand, or for an instruction from before .sync, the active lanes.
Value* members(Operation& op) {
  return op.has("sync") ? op.in(op.operandCount() - 1, wordType) : activeLanes(op.builder());
}

Value* ballot(IRBuilder<>& builder, Value* mask, Value* vote) {
  return createPrimitive(builder, Primitive::Ballot, builder.getInt32Ty(), {mask, vote});
}

void shuffle(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* lane = laneOf(builder);
  Value* step = builder.CreateAnd(op.in(2, wordType), 31);
  Value* control = op.in(3, wordType);
  Value* segment = builder.CreateAnd(builder.CreateLShr(control, 8), 31);
  Value* first = builder.CreateAnd(lane, segment);
  Value* inSegment = builder.CreateXor(segment, 31);
  Value* limit = builder.CreateOr(first, builder.CreateAnd(control, inSegment));

  const StringRef mode = op.oneOf({"up", "down", "bfly", "idx"});
  if (mode.empty()) return op.fail();
  Value* source = builder.CreateOr(first, builder.CreateAnd(step, inSegment));
  if (mode == "up") source = builder.CreateSub(lane, step);
  if (mode == "down") source = builder.CreateAdd(lane, step);
  if (mode == "bfly") source = builder.CreateXor(lane, step);
  Value* isInRange =
      mode == "up" ? builder.CreateICmpSGE(source, limit) : builder.CreateICmpSLE(source, limit);
  Value* value = createPrimitive(
      builder, Primitive::Shuffle, builder.getInt32Ty(),
      {members(op), op.in(1, wordType), builder.CreateSelect(isInRange, source, lane)});
  op.outWithPredicate(value, wordType, isInRange);
}

void vote(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* mask = members(op);
  Value* yes = op.in(1, predicateType);
  const auto none = [&](Value* each) { return builder.CreateIsNull(ballot(builder, mask, each)); };
  const StringRef mode = op.oneOf({"ballot", "any", "all", "uni"});
  if (mode.empty()) return op.fail();
  if (mode == "ballot") return op.out(ballot(builder, mask, yes), wordType);
  if (mode == "any") return op.out(builder.CreateNot(none(yes)), predicateType);
  Value* all = none(builder.CreateNot(yes));
  op.out(mode == "all" ? all : builder.CreateOr(all, none(yes)), predicateType);
}

void match(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* mask = members(op);
  Value* peers = lower::callLibrary(builder, "__smelt_match", builder.getInt32Ty(),
                                    {mask, op.in(1, {Type::Kind::Bits, 64})});
  if (op.oneOf({"any", "all"}) == "any") return op.out(peers, wordType);
  Value* allMatch = builder.CreateICmpEQ(peers, ballot(builder, mask, builder.getTrue()));
  op.outWithPredicate(builder.CreateSelect(allMatch, peers, builder.getInt32(0)), wordType,
                      allMatch);
}

void reduce(Operation& op) {
  const StringRef name = op.oneOf({"add", "min", "max", "and", "or", "xor"});
  if (name.empty() || op.type().isReal()) return op.fail();
  const StringRef sign = name.starts_with("m") && op.type().isSigned() ? "signed_" : "";
  op.out(lower::callLibrary(op.builder(), "__smelt_reduce_" + sign + name,
                            op.builder().getInt32Ty(), {members(op), op.in(1, wordType)}));
}

void barrier(Operation& op) {
  IRBuilder<>& builder = op.builder();
  op.ignore({"cta", "aligned"});
  if (!op.has("sync")) return op.fail();
  if (op.has("warp")) {
    createPrimitive(builder, Primitive::WarpBarrier, builder.getVoidTy(), op.in(0, wordType));
  } else if (op.operandCount() > 1) {
    op.fail("is not supported for part of a block");
  } else {
    createPrimitive(builder, Primitive::Barrier, builder.getVoidTy());
  }
}

void activeMask(Operation& op) { op.out(activeLanes(op.builder()), wordType); }

/// It may take no time. The fence keeps a polling loop reading memory.
void sleep(Operation& op) { op.builder().CreateIntrinsic(intrinsic::nvvm_membar_cta, {}); }

void trap(Operation& op) { op.builder().CreateIntrinsic(intrinsic::trap, {}); }

void exitThread(Operation& op) {
  createPrimitive(op.builder(), Primitive::Exit, op.builder().getVoidTy());
}

constexpr Translation family[] = {
    {"shfl", shuffle}, {"vote", vote},       {"match", match},           {"redux", reduce},
    {"bar", barrier},  {"barrier", barrier}, {"activemask", activeMask}, {"nanosleep", sleep},
    {"trap", trap},    {"brkpt", trap},      {"exit", exitThread},
};

Value* laneMask(IRBuilder<>& builder, StringRef relation) {
  Value* own = builder.CreateShl(builder.getInt32(1), laneOf(builder));
  Value* below = builder.CreateSub(own, builder.getInt32(1));
  if (relation == "eq") return own;
  if (relation == "lt") return below;
  if (relation == "ge") return builder.CreateNot(below);
  if (relation == "le") return builder.CreateOr(below, own);
  return relation == "gt" ? builder.CreateNot(builder.CreateOr(below, own)) : nullptr;
}

}  // namespace

bool translateCollective(Operation& operation) { return translateWith(family, operation); }

Value* readSpecialRegister(IRBuilder<>& builder, const Operand& operand) {
  StringRef name = operand.name;
  if (!name.consume_front("%")) return nullptr;
  if (name.consume_front("lanemask_")) return laneMask(builder, name);
  if (name == "warpid") return builder.CreateLShr(threadRank(builder), 5);
  if (name == "nwarpid") return builder.getInt32(64);
  // As if all blocks shared one multiprocessor, which programs must allow for.
  if (name == "smid" || name == "nsmid") return builder.getInt32(name == "smid" ? 0 : 1);
  if (name == "globaltimer") name = "clock64";
  if (!llvm::is_contained({"tid", "ntid", "ctaid", "nctaid", "laneid", "clock", "clock64"}, name))
    return nullptr;
  const std::string suffix = operand.selector.empty() ? "" : "." + operand.selector;
  const intrinsic::ID id =
      intrinsic::lookupIntrinsicID("llvm.nvvm.read.ptx.sreg." + name.str() + suffix);
  return id != intrinsic::not_intrinsic ? builder.CreateIntrinsic(id, {}) : nullptr;
}

}  // namespace smelt::ptx

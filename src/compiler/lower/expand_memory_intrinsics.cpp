#include "compiler/lower/expand_memory_intrinsics.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t maxUnrolledUnits = 32;

/// The most bytes that one access can move. Words merge back into vectors where that pays.
uint64_t unitOf(const MemIntrinsic& call) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  if (length == nullptr) return 1;
  Align unit = std::min(call.getDestAlign().valueOrOne(), Align(4));
  if (const auto* copy = dyn_cast<MemTransferInst>(&call)) {
    unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  }
  return commonAlignment(unit, length->getZExtValue()).value();
}

class Expansion {
 public:
  explicit Expansion(MemIntrinsic& call) : call_(call), builder_(&call), unit_(unitOf(call)) {}

  void run() {
    Value* length = builder_.CreateZExtOrTrunc(call_.getLength(), builder_.getInt64Ty());
    Value* count = builder_.CreateUDiv(length, builder_.getInt64(unit_));
    const auto* known = dyn_cast<ConstantInt>(count);
    if (known != nullptr && known->getZExtValue() <= maxUnrolledUnits) {
      unroll(known->getZExtValue());
    } else {
      loop(count);
    }
    call_.eraseFromParent();
  }

 private:
  /// Reads everything before it writes, which also makes overlapping moves right.
  void unroll(uint64_t count) {
    SmallVector<Value*> values;
    for (uint64_t i = 0; i < count; ++i) values.push_back(read(builder_.getInt64(i)));
    for (uint64_t i = 0; i < count; ++i) write(builder_.getInt64(i), values[i]);
  }

  void loop(Value* count) {
    builder_.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), call_.getIterator(), false));
    auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, builder_.GetInsertPoint());
    builder_.SetInsertPoint(body);
    if (auto* move = dyn_cast<MemMoveInst>(&call_)) {
      Value* backwards =
          builder_.CreateICmpULT(asGeneric(move->getRawSource()), asGeneric(move->getRawDest()));
      Value* mirrored = builder_.CreateAdd(count, builder_.CreateNot(index));
      index = builder_.CreateSelect(backwards, mirrored, index);
    }
    write(index, read(index));
  }

  Value* read(Value* index) {
    if (auto* copy = dyn_cast<MemTransferInst>(&call_)) {
      return builder_.CreateAlignedLoad(unitType(), at(copy->getRawSource(), index),
                                        alignmentAt(copy->getSourceAlign(), index),
                                        call_.isVolatile());
    }
    const SmallVector<Value*> bytes(unit_, cast<MemSetInst>(call_).getValue());
    return joinBits(builder_, bytes, unitType());
  }

  void write(Value* index, Value* value) {
    builder_.CreateAlignedStore(value, at(call_.getRawDest(), index),
                                alignmentAt(call_.getDestAlign(), index), call_.isVolatile());
  }

  [[nodiscard]] Align alignmentAt(MaybeAlign start, const Value* index) const {
    const auto* known = dyn_cast<ConstantInt>(index);
    return commonAlignment(start.valueOrOne(),
                           known != nullptr ? known->getZExtValue() * unit_ : unit_);
  }

  Value* asGeneric(Value* pointer) {
    return builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy());
  }
  Value* at(Value* start, Value* index) { return builder_.CreateGEP(unitType(), start, index); }
  Type* unitType() { return builder_.getIntNTy(unit_ * 8); }

  MemIntrinsic& call_;
  IRBuilder<> builder_;
  uint64_t unit_;
};

}  // namespace

void expandMemoryIntrinsics(Function& function, Context& context) {
  for (MemIntrinsic* call : collect<MemIntrinsic>(function)) Expansion(*call).run();
}

}  // namespace smelt::lower

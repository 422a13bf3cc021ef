#include "compiler/emit/cpu/access.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/emit/cpu/records.h"

namespace smelt::cpu {
namespace {

using namespace llvm;
using shader::Op;

AtomicRMWInst::BinOp operationOf(shader::AtomicOperation update) {
  using enum AtomicRMWInst::BinOp;
  // In the order of shader::AtomicOperation.
  constexpr std::array operations = {Xchg, Add, Sub, And, Or, Xor, Min, Max, UMin, UMax, FAdd};
  return operations.at(static_cast<size_t>(update));
}

class AccessEmitter {
 public:
  AccessEmitter(Lanes& lanes, const Access& access)
      : lanes_(lanes),
        builder_(lanes.builder),
        access_(access),
        place_(access.place),
        vector_(lanes.vectorType(access.element)),
        bytes_(access.element->getScalarSizeInBits() / 8),
        alignment_(bytes_) {}

  Value* emitInPlace() {
    // A warp's values do not fit in registers, so a call costs it little.
    if (lanes_.width == warpSize && !isCertain()) return callRoutine();
    if (isRegular()) return ifWhole([&] { return callRoutine(); });
    if (access_.op == Op::Store && access_.fields == 1 && isCertain() && place_.stride == 0)
      return storeLastLane();
    // An atomic operation is much quicker where LLVM can see that its result is unused.
    const bool isShort = isLoad() ? access_.fields > 1 || canGather() : access_.op != Op::Store;
    return isShort ? moveAnywhere() : callRoutine();
  }

 private:
  Value* emitRoutine() {
    if (!isRegular()) return moveAnywhere();
    return ifWhole([&] {
      if (access_.fields > 1 || !needsAllLanes()) return moveAnywhere();
      return lanes_.choose(
          isInRange(strideHolds()), [&] { return moveMasked(); }, [&] { return moveAnywhere(); });
    });
  }

  Value* callRoutine() {
    SmallVector<Value*> arguments = {lanes_.mask(), place_.base, place_.index};
    append_range(arguments, access_.operands);
    const std::string name = routineName();
    Function* routine = lanes_.output.module.getFunction(name);
    if (routine == nullptr) routine = createRoutine(name, arguments);
    Value* result = builder_.CreateCall(routine, arguments);
    return access_.op == Op::Store ? nullptr : result;
  }

  /// Tells apart all accesses whose routines differ.
  [[nodiscard]] std::string routineName() const {
    return formatv("{0}{1}.{2}.{3}x{4}x{5}.at.{6}{7}{8}x{9}.{10}{11}", nameOf(access_.op),
                   static_cast<int>(access_.update), access_.isGlobal ? "global" : "own",
                   lanes_.width, access_.fields, *access_.element, place_.isSigned ? "s" : "u",
                   place_.index->getType()->getScalarSizeInBits(), place_.mayWrap ? "w" : "",
                   place_.scale, isCertain() ? "by" : "likely",
                   isCertain() || isRegular() ? std::to_string(*place_.stride) : "none");
  }

  Function* createRoutine(StringRef name, ArrayRef<Value*> arguments) {
    Type* result = vector_;
    if (access_.fields > 1) result = ArrayType::get(vector_, access_.fields);
    Function* routine = lanes_.output.createFunction(
        name, access_.op == Op::Store ? builder_.getVoidTy() : result,
        map_to_vector(arguments, [](Value* argument) { return argument->getType(); }));
    Lanes lanes(lanes_.output, *routine, lanes_.width);
    lanes.setMask(routine->getArg(0));
    Access access = access_;
    access.place.base = routine->getArg(1);
    access.place.index = routine->getArg(2);
    for (const auto [position, operand] : enumerate(access.operands))
      operand = routine->getArg(3 + position);
    lanes.builder.CreateRet(AccessEmitter(lanes, access).emitRoutine());
    lanes.finish();
    return routine;
  }

  [[nodiscard]] bool isLoad() const { return access_.op == Op::Load; }
  [[nodiscard]] bool isCertain() const { return !place_.index->getType()->isVectorTy(); }
  [[nodiscard]] bool isBroadcast() const {
    return isLoad() && access_.fields == 1 && place_.stride == 0;
  }
  /// Whether one load or store may serve all lanes.
  [[nodiscard]] bool isRegular() const {
    // `isInRange` does not see a falling index wrap around.
    return isBroadcast() || ((isLoad() || access_.op == Op::Store) && place_.stride > 0 &&
                             *place_.stride * place_.scale == bytes_ * access_.fields);
  }
  [[nodiscard]] bool needsAllLanes() const {
    return !isBroadcast() && (access_.isGlobal || (access_.fields > 1 && !isLoad()));
  }
  [[nodiscard]] bool canGather() const {
    return lanes_.output.processor.hasGather && bytes_ >= sizeof(uint32_t);
  }

  Value* firstIndex() {
    return isCertain() ? place_.index : builder_.CreateExtractElement(place_.index, uint64_t{0});
  }

  Value* indices() {
    return isCertain() ? lanes_.sequence(place_.index, *place_.stride) : place_.index;
  }

  /// One pointer or a vector of them, as `index` is.
  Value* pointerTo(Value* index) {
    Type* wide = index->getType()->getWithNewBitWidth(64);
    index = builder_.CreateIntCast(index, wide, place_.isSigned);
    if (!isUInt<16>(place_.scale)) {
      return builder_.CreatePtrAdd(place_.base,
                                   builder_.CreateMul(index, ConstantInt::get(wide, place_.scale)));
    }
    return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), place_.scale), place_.base,
                              index);
  }

  Value* strideHolds() {
    if (isCertain()) return builder_.getTrue();
    Value* differs =
        builder_.CreateICmpNE(place_.index, lanes_.sequence(firstIndex(), *place_.stride));
    return builder_.CreateIsNull(builder_.CreateAnd(lanes_.mask(), lanes_.bitsOf(differs)));
  }

  /// Adds to `condition` that no index wraps around. Accesses share all of it but one comparison.
  Value* isInRange(Value* condition) {
    if (!place_.mayWrap || isBroadcast()) return condition;
    constexpr uint32_t farFromWrapping = 0x7f000000;
    return builder_.CreateICmpULT(
        firstIndex(),
        builder_.CreateAnd(builder_.CreateSExt(condition, builder_.getInt32Ty()), farFromWrapping));
  }

  /// Moves a whole vector if that is right, and otherwise runs `fallback`.
  Value* ifWhole(function_ref<Value*()> fallback) {
    Value* condition = strideHolds();
    if (needsAllLanes()) condition = builder_.CreateAnd(lanes_.areAllActive(), condition);
    return lanes_.choose(isInRange(condition), [&] { return moveWhole(); }, fallback);
  }

  Value* moveWhole() {
    Value* first = pointerTo(firstIndex());
    if (isBroadcast()) return lanes_.broadcast(builder_.CreateLoad(access_.element, first));
    if (access_.fields > 1) {
      return moveRecords([&](unsigned lane) {
        return builder_.CreatePtrAdd(first, builder_.getInt64(lane * bytes_ * access_.fields));
      });
    }
    const auto load = [&] {
      return builder_.CreateFreeze(builder_.CreateAlignedLoad(vector_, first, alignment_));
    };
    if (isLoad()) return load();
    Value* value = access_.operands[0];
    if (!needsAllLanes()) value = builder_.CreateSelect(lanes_.activeFlags(), value, load());
    builder_.CreateAlignedStore(value, first, alignment_);
    return nullptr;
  }

  /// For lanes that all store to one place.
  Value* storeLastLane() {
    Value* above =
        builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, lanes_.mask(), builder_.getTrue());
    Value* last = builder_.CreateXor(above, lanes_.width - 1);
    builder_.CreateStore(builder_.CreateExtractElement(access_.operands[0], last),
                         pointerTo(place_.index));
    return nullptr;
  }

  Value* moveMasked() {
    Value* first = pointerTo(firstIndex());
    if (isLoad())
      return builder_.CreateMaskedLoad(vector_, first, alignment_, lanes_.activeFlags(), zeros());
    builder_.CreateMaskedStore(access_.operands[0], first, alignment_, lanes_.activeFlags());
    return nullptr;
  }

  Value* moveRecords(LanePointer pointerOf) {
    if (isLoad()) return loadRecords(lanes_, pointerOf, access_.element, access_.fields);
    storeRecords(lanes_, pointerOf, access_.operands[0]);
    return nullptr;
  }

  /// Right for any indices and any mask.
  Value* moveAnywhere() {
    if (access_.fields > 1) return isLoad() ? gatherRecords() : scatterRecords();
    if (isLoad() && canGather()) {
      return builder_.CreateMaskedGather(vector_, pointerTo(indices()), alignment_,
                                         lanes_.activeFlags(), zeros());
    }
    if (access_.op != Op::Store || !lanes_.output.processor.hasScatter || bytes_ < sizeof(uint32_t))
      return moveLaneByLane();
    builder_.CreateMaskedScatter(access_.operands[0], pointerTo(indices()), alignment_,
                                 lanes_.activeFlags());
    return nullptr;
  }

  /// Inactive lanes read an active lane's record, which spares a branch for each.
  Value* gatherRecords() {
    Value* all = indices();
    Value* active =
        builder_.CreateBinaryIntrinsic(Intrinsic::cttz, lanes_.mask(), builder_.getTrue());
    Value* safe = builder_.CreateSelect(
        lanes_.activeFlags(), all, lanes_.broadcast(builder_.CreateExtractElement(all, active)));
    return moveRecords(
        [&](unsigned lane) { return pointerTo(builder_.CreateExtractElement(safe, lane)); });
  }

  /// Inactive lanes write to memory that nothing reads.
  Value* scatterRecords() {
    Value* pointers = builder_.CreateSelect(lanes_.activeFlags(), pointerTo(indices()),
                                            lanes_.broadcast(lanes_.allocate(vector_)));
    return moveRecords(
        [&](unsigned lane) { return builder_.CreateExtractElement(pointers, lane); });
  }

  Value* moveLaneByLane() {
    Value* results = access_.op == Op::Store ? nullptr : lanes_.declare(zeros());
    Value* positions = lanes_.declare(indices());
    const auto operands = map_to_vector(
        access_.operands, [&](Value* operand) -> Value* { return lanes_.declare(operand); });
    Type* element = access_.element;
    lanes_.forEachLane([&](Value* lane) {
      const auto read = [&](Type* type, Value* memory) -> Value* {
        return builder_.CreateLoad(type, builder_.CreateGEP(type, memory, lane));
      };
      Value* pointer = pointerTo(read(place_.index->getType()->getScalarType(), positions));
      Value* result = moveOne(
          pointer, map_to_vector(operands, [&](Value* memory) { return read(element, memory); }));
      if (results != nullptr)
        builder_.CreateStore(result, builder_.CreateGEP(element, results, lane));
    });
    return results == nullptr ? nullptr : builder_.CreateAlignedLoad(vector_, results, alignment_);
  }

  Value* moveOne(Value* pointer, ArrayRef<Value*> values) {
    if (isLoad()) return builder_.CreateLoad(access_.element, pointer);
    if (access_.op == Op::Store) return builder_.CreateStore(values[0], pointer);
    const bool compares = access_.op == Op::CompareExchange;
    const AtomicRMWInst::BinOp operation = operationOf(access_.update);
    constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
    if (access_.isGlobal) {
      if (!compares)
        return builder_.CreateAtomicRMW(operation, pointer, values[0], alignment_, relaxed);
      return builder_.CreateExtractValue(
          builder_.CreateAtomicCmpXchg(pointer, values[0], values[1], alignment_, relaxed, relaxed),
          0);
    }
    Value* old = builder_.CreateLoad(access_.element, pointer);
    builder_.CreateStore(
        compares ? builder_.CreateSelect(builder_.CreateICmpEQ(old, values[0]), values[1], old)
                 : buildAtomicRMWValue(operation, builder_, old, values[0]),
        pointer);
    return old;
  }

  [[nodiscard]] Value* zeros() const { return Constant::getNullValue(vector_); }

  Lanes& lanes_;
  IRBuilder<>& builder_;
  const Access& access_;
  const Place& place_;
  VectorType* vector_;
  uint64_t bytes_;
  Align alignment_;
};

}  // namespace

Value* emitForLanes(Lanes& lanes, const Access& access) {
  return AccessEmitter(lanes, access).emitInPlace();
}

}  // namespace smelt::cpu

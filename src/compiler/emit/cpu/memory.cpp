#include "compiler/emit/cpu/memory.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/emit/cpu/records.h"
#include "image/launch_abi.h"

namespace smelt::cpu {
namespace {

using namespace llvm;
using shader::Op;
using shader::Space;

/// Each lane accesses base + index * scale.
struct Place {
  Value* base = nullptr;
  Value* index = nullptr;
  uint64_t scale = 1;
  bool isSigned = true;
  bool mayWrap = false;                 ///< Whether an index can be near the end of its range.
  std::optional<int64_t> likelyStride;  ///< Of the index.
  /// With a stride, the index as a sum. Accesses with the same `own` share one check of it.
  Value* own = nullptr;
  Value* common = nullptr;
};

AtomicRMWInst::BinOp operationOf(const shader::Instruction& access) {
  using enum AtomicRMWInst::BinOp;
  // In the order of shader::AtomicOperation.
  constexpr std::array operations = {Xchg, Add, Sub, And, Or, Xor, Min, Max, UMin, UMax, FAdd};
  return operations.at(access.immediate);
}

class AccessEmitter {
 public:
  AccessEmitter(Lanes& lanes, const Processor& processor, Type* element)
      : lanes_(lanes),
        builder_(lanes.builder),
        processor_(processor),
        element_(element),
        vector_(lanes.vectorType(element)),
        bytes_(element->getScalarSizeInBits() / 8),
        alignment_(bytes_) {}

  Value* emit(const shader::Instruction& access) {
    place_ = locate(access);
    if (access.accessedType().lanes > 1) return moveRecords(access);
    if (access.op == Op::Load) return load();
    if (access.op != Op::Store) return update(access);
    store(lanes_.valueOf(access.operands[1]));
    return nullptr;
  }

  Value* gatherFrom(const Place& place) {
    place_ = place;
    return gather();
  }

 private:
  Place locate(const shader::Instruction& access) {
    const shader::Instruction* index = access.operands[0];
    if (access.memory.space == Space::Global) return locateGlobal(index);
    if (access.memory.space == Space::Local)
      return locateLocal(lanes_.valueOf(access.memory.array), lanes_.valueOf(index));
    Place place = indexedBy(index);
    place.base = loadFixed(builder_, builder_.getPtrTy(), lanes_.worker(),
                           offsetof(image::CpuWorker, shared));
    place.scale = bytes_;
    return place;
  }

  Place indexedBy(const shader::Instruction* index) {
    const Uniformity& uniformity = lanes_.uniformity;
    Place place = {.index = lanes_.valueOf(index),
                   .likelyStride = lanes_.uniformity.likelyStride(index)};
    place.common = ConstantInt::get(place.index->getType()->getScalarType(), 0);
    while (index->op == Op::Add &&
           uniformity.varies(index->operands[0]) != uniformity.varies(index->operands[1])) {
      const bool leftVaries = uniformity.varies(index->operands[0]);
      place.common =
          builder_.CreateAdd(lanes_.valueOf(index->operands[leftVaries ? 1 : 0]), place.common);
      index = index->operands[leftVaries ? 0 : 1];
    }
    place.own = lanes_.valueOf(index);
    return place;
  }

  /// The lanes' arrays are interleaved, so that one element of each makes a vector.
  Place locateLocal(Value* array, Value* index) {
    Value* first = builder_.CreateMul(index, ConstantInt::get(index->getType(), lanes_.width));
    Value* lane = lanes_.sequence(builder_.getInt32Ty());
    if (index->getType()->isVectorTy())
      return {.base = array, .index = builder_.CreateAdd(first, lane), .scale = bytes_};
    return {.base = builder_.CreateGEP(element_, array, first),
            .index = lane,
            .scale = bytes_,
            .likelyStride = 1,
            .own = lane,
            .common = builder_.getInt32(0)};
  }

  /// Peels off what all lanes share, which leaves less to do in vectors.
  Place locateGlobal(const shader::Instruction* address) {
    const Uniformity& uniformity = lanes_.uniformity;
    uint64_t scale = 1;
    Value* base = builder_.getInt64(0);
    while (uniformity.varies(address) && address->operands.size() == 2) {
      const bool leftVaries = uniformity.varies(address->operands[0]);
      const shader::Instruction* common = address->operands[leftVaries ? 1 : 0];
      if (address->op == Op::Add && !uniformity.varies(common)) {
        base = builder_.CreateAdd(
            base, builder_.CreateMul(lanes_.valueOf(common), builder_.getInt64(scale)));
      } else if ((address->op == Op::Shl || address->op == Op::Mul) && leftVaries &&
                 common->op == Op::Constant) {
        scale *=
            address->op == Op::Shl ? uint64_t{1} << (common->immediate % 64) : common->immediate;
      } else {
        break;
      }
      address = address->operands[leftVaries ? 0 : 1];
    }
    const bool isNarrow = (address->op == Op::SignExtend || address->op == Op::ZeroExtend) &&
                          address->operands[0]->type.scalar == shader::Scalar::I32;
    Place place = indexedBy(isNarrow ? address->operands[0] : address);
    place.base = builder_.CreateIntToPtr(base, builder_.getPtrTy());
    place.scale = scale;
    place.isSigned = address->op != Op::ZeroExtend;
    place.mayWrap = isNarrow;
    return place;
  }

  /// One pointer or a vector of them, as `index` is.
  Value* pointerTo(Value* index) {
    Type* wide = index->getType()->getWithNewBitWidth(64);
    Value* offset = builder_.CreateMul(builder_.CreateIntCast(index, wide, place_.isSigned),
                                       ConstantInt::get(wide, place_.scale));
    // Nothing may be reached from a null pointer, whatever the offset.
    if (isa<Constant>(place_.base)) {
      Value* start = builder_.CreatePtrToInt(place_.base, builder_.getInt64Ty());
      offset = builder_.CreateAdd(offset, wide->isVectorTy() ? lanes_.broadcast(start) : start);
      return builder_.CreateIntToPtr(offset, wide->getWithNewType(builder_.getPtrTy()));
    }
    return builder_.CreatePtrAdd(place_.base, offset);
  }

  /// A small constant is added last, where it becomes part of the instruction.
  Value* firstPointer(Value* own) {
    const auto* constant = dyn_cast<ConstantInt>(place_.common);
    if (place_.mayWrap || constant == nullptr || !isInt<24>(constant->getSExtValue())) {
      return pointerTo(builder_.CreateAdd(own, place_.common));
    }
    return builder_.CreatePtrAdd(pointerTo(own),
                                 builder_.getInt64(constant->getSExtValue() * place_.scale));
  }

  [[nodiscard]] bool isUniform() const { return !place_.index->getType()->isVectorTy(); }
  [[nodiscard]] bool mayBeConsecutive() const {
    return place_.likelyStride.value_or(0) * place_.scale == bytes_;
  }

  /// Runs `fast` on lane 0's pointer if the guessed stride holds for the active lanes, else `slow`.
  Value* ifStrideHolds(function_ref<Value*(Value*)> fast, function_ref<Value*()> slow) {
    Value* start = builder_.CreateExtractElement(place_.own, uint64_t{0});
    Value* expected =
        builder_.CreateAdd(lanes_.broadcast(start),
                           lanes_.sequence(start->getType(), place_.likelyStride.value_or(0)));
    if (expected == place_.own) return fast(firstPointer(start));
    Value* fails =
        lanes_.any(builder_.CreateAnd(lanes_.mask(), builder_.CreateICmpNE(place_.own, expected)));
    if (place_.mayWrap) {
      Value* first = builder_.CreateAdd(start, place_.common);
      constexpr uint32_t farFromWrapping = 0x7f000000;
      fails = builder_.CreateOr(fails,
                                builder_.CreateICmpUGT(first, builder_.getInt32(farFromWrapping)));
    }
    BasicBlock* regular = lanes_.createBlock("regular");
    BasicBlock* irregular = lanes_.createBlock("irregular");
    BasicBlock* done = lanes_.createBlock("accessed");
    builder_.CreateCondBr(fails, irregular, regular,
                          MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
    builder_.SetInsertPoint(regular);
    Value* quick = fast(firstPointer(start));
    builder_.CreateBr(done);
    builder_.SetInsertPoint(irregular);
    Value* general = slow();
    irregular = builder_.GetInsertBlock();
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
    if (general == nullptr) return nullptr;
    PHINode* result = builder_.CreatePHI(vector_, 2);
    result->addIncoming(quick, regular);
    result->addIncoming(general, irregular);
    return result;
  }

  Value* load() {
    if (isUniform()) return builder_.CreateLoad(element_, pointerTo(place_.index));
    if (!mayBeConsecutive() && place_.likelyStride != 0) return gather();
    const auto fast = [&](Value* first) -> Value* {
      if (!mayBeConsecutive()) return lanes_.broadcast(builder_.CreateLoad(element_, first));
      return builder_.CreateMaskedLoad(vector_, first, alignment_, lanes_.mask(), zeros());
    };
    return builder_.CreateFreeze(ifStrideHolds(fast, [&] { return gather(); }));
  }

  void store(Value* value) {
    if (isUniform() && !value->getType()->isVectorTy()) {
      builder_.CreateStore(value, pointerTo(place_.index));
      return;
    }
    place_.index = lanes_.broadcast(place_.index);
    value = lanes_.broadcast(value);
    if (!mayBeConsecutive()) return scatter(value);
    ifStrideHolds(
        [&](Value* first) {
          return builder_.CreateMaskedStore(value, first, alignment_, lanes_.mask());
        },
        [&]() -> Value* {
          scatter(value);
          return nullptr;
        });
  }

  Value* moveRecords(const shader::Instruction& access) {
    Value* pointer = pointerTo(place_.index);
    if (access.op == Op::Store) {
      storeRecords(lanes_, lanes_.broadcast(pointer), lanes_.valueOf(access.operands[1]));
      return nullptr;
    }
    if (!isUniform()) return loadRecords(lanes_, pointer, element_, access.type.lanes);
    return builder_.CreateLoad(ArrayType::get(element_, access.type.lanes), pointer);
  }

  Value* gather() {
    if (processor_.hasGather && bytes_ >= sizeof(uint32_t)) {
      return builder_.CreateMaskedGather(vector_, pointerTo(place_.index), alignment_,
                                         lanes_.mask(), zeros());
    }
    return laneByLane({}, [&](Value* pointer, ArrayRef<Value*>) {
      return builder_.CreateLoad(element_, pointer);
    });
  }

  void scatter(Value* value) {
    if (processor_.hasScatter && bytes_ >= sizeof(uint32_t)) {
      builder_.CreateMaskedScatter(value, pointerTo(place_.index), alignment_, lanes_.mask());
      return;
    }
    laneByLane(value, [&](Value* pointer, ArrayRef<Value*> values) {
      return builder_.CreateStore(values[0], pointer);
    });
  }

  Value* update(const shader::Instruction& access) {
    place_.index = lanes_.broadcast(place_.index);
    const auto operands =
        map_to_vector(drop_begin(access.operands),
                      [&](const shader::Instruction* each) { return lanes_.vectorOf(each); });
    const bool compares = access.op == Op::CompareExchange;
    return laneByLane(operands, [&](Value* pointer, ArrayRef<Value*> values) -> Value* {
      constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
      if (access.memory.space == Space::Global) {
        if (!compares)
          return builder_.CreateAtomicRMW(operationOf(access), pointer, values[0], alignment_,
                                          relaxed);
        return builder_.CreateExtractValue(
            builder_.CreateAtomicCmpXchg(pointer, values[0], values[1], alignment_, relaxed,
                                         relaxed),
            0);
      }
      // One host thread runs the whole block, so nothing else touches its shared memory.
      Value* old = builder_.CreateLoad(element_, pointer);
      builder_.CreateStore(
          compares ? builder_.CreateSelect(builder_.CreateICmpEQ(old, values[0]), values[1], old)
                   : buildAtomicRMWValue(operationOf(access), builder_, old, values[0]),
          pointer);
      return old;
    });
  }

  /// Calls `step` with each active lane's pointer and operands, and collects what it returns.
  Value* laneByLane(ArrayRef<Value*> operands,
                    function_ref<Value*(Value*, ArrayRef<Value*>)> step) {
    Value* results = lanes_.spill(0, zeros());
    Value* indices = lanes_.spill(1, place_.index);
    SmallVector<Value*> spilled;
    for (Value* operand : operands) spilled.push_back(lanes_.spill(2 + spilled.size(), operand));
    lanes_.forEachLane([&](Value* lane) {
      const auto read = [&](Type* type, Value* memory) -> Value* {
        return builder_.CreateLoad(type, builder_.CreateGEP(type, memory, lane));
      };
      Value* pointer = pointerTo(read(place_.index->getType()->getScalarType(), indices));
      Value* result = step(
          pointer, map_to_vector(spilled, [&](Value* memory) { return read(element_, memory); }));
      if (!result->getType()->isVoidTy())
        builder_.CreateStore(result, builder_.CreateGEP(element_, results, lane));
    });
    return builder_.CreateAlignedLoad(vector_, results, alignment_);
  }

  [[nodiscard]] Value* zeros() const { return Constant::getNullValue(vector_); }

  Lanes& lanes_;
  IRBuilder<>& builder_;
  const Processor& processor_;
  Type* element_;
  VectorType* vector_;
  uint64_t bytes_;
  Align alignment_;
  Place place_;
};

}  // namespace

Value* emitAccess(Lanes& lanes, const Processor& processor, const shader::Instruction& access) {
  if (access.memory.sharing == shader::Sharing::Volatile && access.memory.space == Space::Global) {
    lanes.builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  }
  Type* element = scalarType(lanes.builder.getContext(), access.accessedType());
  return AccessEmitter(lanes, processor, element).emit(access);
}

Value* emitShuffle(Lanes& lanes, const Processor& processor, Value* value, Value* source) {
  constexpr unsigned slotUnusedByGather = 2;
  return AccessEmitter(lanes, processor, lanes.builder.getInt32Ty())
      .gatherFrom({.base = lanes.spill(slotUnusedByGather, value),
                   .index = source,
                   .scale = sizeof(uint32_t)});
}

}  // namespace smelt::cpu

#include "compiler/emit/cpu/memory.h"

#include "compiler/emit/cpu/access.h"
#include "image/launch_abi.h"

namespace smelt::cpu {
namespace {

using namespace llvm;
using shader::Op;
using shader::Space;

Place indexedBy(Values& values, const shader::Instruction* index) {
  return {.index = values.heldFor(index), .stride = values.uniformity.likelyStride(index)};
}

/// A small constant goes into the base, which spares a vector's addition.
Place locateShared(Values& values, const shader::Instruction* index, uint64_t bytes) {
  IRBuilder<>& builder = values.builder;
  Value* base =
      loadFixed(builder, builder.getPtrTy(), values.worker(), offsetof(image::CpuWorker, shared));
  if (index->op == Op::Add && index->operands[1]->op == Op::Constant &&
      isUInt<20>(index->operands[1]->immediate)) {
    base = builder.CreatePtrAdd(base, builder.getInt64(index->operands[1]->immediate * bytes));
    index = index->operands[0];
  }
  Place place = indexedBy(values, index);
  place.base = base;
  place.scale = bytes;
  return place;
}

/// The lanes' arrays are interleaved, so that one element of each makes a vector.
Place locateLocal(Values& values, const shader::Instruction& access, uint64_t bytes) {
  IRBuilder<>& builder = values.builder;
  Value* index = values.valueOf(access.operands[0]);
  index = builder.CreateMul(index, ConstantInt::get(index->getType(), values.width));
  Place place = {.base = values.heldFor(access.memory.array), .index = index, .scale = bytes};
  if (index->getType()->isVectorTy()) {
    place.index = builder.CreateAdd(index, values.sequence(builder.getInt32(0), 1));
  } else {
    place.stride = 1;
  }
  return place;
}

/// Peels off what all lanes share, which leaves less to do in vectors.
Place locateGlobal(Values& values, const shader::Instruction* address) {
  IRBuilder<>& builder = values.builder;
  const Uniformity& uniformity = values.uniformity;
  uint64_t scale = 1;
  Value* base = builder.getInt64(0);
  while (uniformity.varies(address) && address->operands.size() == 2) {
    const bool leftVaries = uniformity.varies(address->operands[0]);
    const shader::Instruction* common = address->operands[leftVaries ? 1 : 0];
    if (address->op == Op::Add && !uniformity.varies(common)) {
      base = builder.CreateAdd(base,
                               builder.CreateMul(values.valueOf(common), builder.getInt64(scale)));
    } else if ((address->op == Op::Shl || address->op == Op::Mul) && leftVaries &&
               common->op == Op::Constant) {
      scale *= address->op == Op::Shl ? uint64_t{1} << (common->immediate % 64) : common->immediate;
    } else {
      break;
    }
    address = address->operands[leftVaries ? 0 : 1];
  }
  const bool isNarrow = (address->op == Op::SignExtend || address->op == Op::ZeroExtend) &&
                        address->operands[0]->type.scalar == shader::Scalar::I32 &&
                        !values.isProgression(address);
  Place place = indexedBy(values, isNarrow ? address->operands[0] : address);
  place.base = builder.CreateIntToPtr(base, builder.getPtrTy());
  place.scale = scale;
  place.isSigned = !isNarrow || address->op == Op::SignExtend;
  place.mayWrap = isNarrow;
  return place;
}

Place locate(Values& values, const shader::Instruction& access, Type* element) {
  const uint64_t bytes = element->getScalarSizeInBits() / 8;
  if (access.memory.space == Space::Local) return locateLocal(values, access, bytes);
  return access.memory.space == Space::Global ? locateGlobal(values, access.operands[0])
                                              : locateShared(values, access.operands[0], bytes);
}

/// A load or store that is the same for all lanes is made once.
Value* emitOnce(Values& values, const shader::Instruction& access, Type* element) {
  IRBuilder<>& builder = values.builder;
  Value* pointer = values.valueOf(access.operands[0]);
  if (access.memory.space == Space::Global) {
    pointer = builder.CreateIntToPtr(pointer, builder.getPtrTy());
  } else {
    const Place place = locate(values, access, element);
    pointer = builder.CreateGEP(element, place.base, place.index);
  }
  if (access.op == Op::Store) {
    builder.CreateStore(values.valueOf(access.operands[1]), pointer);
    return nullptr;
  }
  const unsigned fields = access.type.lanes;
  return builder.CreateLoad(fields > 1 ? ArrayType::get(element, fields) : element, pointer);
}

Value* operandOf(Values& values, const shader::Instruction* operand) {
  if (operand->type.lanes == 1) return values.vectorOf(operand);
  Value* record = values.heldFor(operand);
  return values.pack(map_to_vector(seq<unsigned>(operand->type.lanes), [&](unsigned field) {
    return values.broadcast(values.builder.CreateExtractValue(record, field));
  }));
}

}  // namespace

Value* emitAccess(Values& values, const shader::Instruction& access) {
  const bool isGlobal = access.memory.space == Space::Global;
  if (access.memory.sharing == shader::Sharing::Volatile && isGlobal) {
    values.builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  }
  const shader::Type type = access.accessedType();
  Type* element = scalarType(values.builder.getContext(), type);
  if (!values.uniformity.varies(&access) && (access.op == Op::Load || type.lanes == 1))
    return emitOnce(values, access, element);

  Access request = {.op = access.op,
                    .isGlobal = isGlobal,
                    .element = element,
                    .fields = type.lanes,
                    .place = locate(values, access, element)};
  if (access.op == Op::Atomic)
    request.update = static_cast<shader::AtomicOperation>(access.immediate);
  for (const shader::Instruction* operand : drop_begin(access.operands))
    request.operands.push_back(operandOf(values, operand));
  return emitForLanes(values, request);
}

Value* emitShuffle(Lanes& lanes, Value* value, Value* source) {
  IRBuilder<>& builder = lanes.builder;
  value =
      builder.CreateSelect(lanes.activeFlags(), value, Constant::getNullValue(value->getType()));
  source = builder.CreateAnd(source, lanes.width - 1);
  if (!source->getType()->isVectorTy()) return builder.CreateExtractElement(value, source);
  if (isa<ConstantDataVector>(source)) return builder.CreateShuffleVector(value, value, source);
  return emitForLanes(
      lanes, {.element = builder.getInt32Ty(),
              .place = {.base = lanes.declare(value), .index = source, .scale = sizeof(uint32_t)}});
}

}  // namespace smelt::cpu

#include "compiler/emit/spirv/memory.h"

#include "image/image.h"

namespace smelt::spirv {
namespace {

using shader::AtomicOperation;
using shader::Instruction;
using shader::Op;
using shader::Scalar;
using shader::Sharing;
using shader::Space;
using spv::Capability;
using spv::StorageClass;
using enum spv::Op;

Id scopeOf(Writer& writer, const Instruction& instruction) {
  return writer.word(instruction.memory.scope == shader::Scope::Block ? spv::Scope::Workgroup
                                                                      : spv::Scope::Device);
}

/// Whether the block through which `access` reaches device memory is read-only, coherent or
/// neither.
Sharing blockSharing(const Body& body, const Instruction& access) {
  const Sharing sharing = access.memory.sharing;
  if (sharing == Sharing::Invariant) return sharing;
  const bool isShared = sharing != Sharing::Ordinary || body.interface.sharesDeviceMemory();
  return isShared && body.writer.isForMoltenVk() ? Sharing::Coherent : Sharing::Ordinary;
}

Id emitPointer(Body& body, const Instruction& access, shader::Type type) {
  Writer& writer = body.writer;
  const Id place = body.idOf(access.operands[0]);
  const auto chain = [&](StorageClass storage, const Words& path) {
    return body.compute(OpAccessChain, writer.pointerTo(storage, writer.typeOf(type)), path);
  };
  if (access.memory.space == Space::Local)
    return chain(StorageClass::Function, {body.idOf(access.memory.array), place});
  if (access.memory.space == Space::Shared) {
    const Id array = body.interface.sharedArray(type);
    return chain(StorageClass::Workgroup, body.interface.hasSharedViews()
                                              ? Words{array, writer.word(0), place}
                                              : Words{array, place});
  }
  const Id pointerType = body.interface.devicePointer(type, blockSharing(body, access));
  Words path = {body.compute(OpConvertUToPtr, pointerType, {place}), writer.word(0)};
  if (writer.isForMoltenVk()) path.emplace_back(writer.word(0));
  return chain(StorageClass::PhysicalStorageBuffer, path);
}

void appendMemoryOperands(Body& body, const Instruction& access, Words& operands) {
  using Access = spv::MemoryAccessMask;
  const shader::Memory& memory = access.memory;
  if (memory.space == Space::Local) return;
  const bool isGlobal = memory.space == Space::Global;
  const bool isVolatile = memory.sharing == Sharing::Volatile;
  const bool isOrdered =
      !isGlobal || (memory.sharing == Sharing::Ordinary && body.interface.sharesDeviceMemory());
  Access mask = isGlobal ? Access::Aligned : Access::MaskNone;
  const bool hasModel = !body.writer.isForMoltenVk();
  if (isVolatile) mask = mask | Access::Volatile;
  if (hasModel && (isVolatile || isOrdered)) mask = mask | Access::NonPrivatePointer;
  if (hasModel && isVolatile)
    mask =
        mask | (access.op == Op::Load ? Access::MakePointerVisible : Access::MakePointerAvailable);
  operands.emplace_back(mask);
  if (isGlobal) operands.emplace_back(access.accessedType().bytes());
  if (hasModel && isVolatile) operands.emplace_back(scopeOf(body.writer, access));
}

void requireAtomic(Writer& writer, const Instruction& access) {
  constexpr const char* floatAdd = "SPV_EXT_shader_atomic_float_add";
  const bool isShared = access.memory.space == Space::Shared;
  if (access.type.scalar == Scalar::I64) {
    writer.require(Capability::Int64Atomics);
    writer.requireFeatures(isShared ? image::SharedInt64Atomics : image::GlobalInt64Atomics);
  } else if (access.type.scalar == Scalar::F32) {
    writer.require(Capability::AtomicFloat32AddEXT, floatAdd);
    writer.requireFeatures(isShared ? image::SharedFloat32AtomicAdd
                                    : image::GlobalFloat32AtomicAdd);
  } else if (access.type.scalar == Scalar::F64) {
    writer.require(Capability::AtomicFloat64AddEXT, floatAdd);
    writer.requireFeatures(image::GlobalFloat64AtomicAdd);
  }
}

spv::Op atomicOperation(AtomicOperation operation) {
  switch (operation) {
    case AtomicOperation::Exchange:
      return OpAtomicExchange;
    case AtomicOperation::Add:
      return OpAtomicIAdd;
    case AtomicOperation::Sub:
      return OpAtomicISub;
    case AtomicOperation::And:
      return OpAtomicAnd;
    case AtomicOperation::Or:
      return OpAtomicOr;
    case AtomicOperation::Xor:
      return OpAtomicXor;
    case AtomicOperation::SMin:
      return OpAtomicSMin;
    case AtomicOperation::SMax:
      return OpAtomicSMax;
    case AtomicOperation::UMin:
      return OpAtomicUMin;
    case AtomicOperation::UMax:
      return OpAtomicUMax;
    case AtomicOperation::FAdd:
      return OpAtomicFAddEXT;
  }
  llvm_unreachable("not an atomic operation");
}

Id emitAtomic(Body& body, const Instruction& access, Id pointer) {
  Writer& writer = body.writer;
  requireAtomic(writer, access);
  const Id type = writer.typeOf(access.type);
  const Id scope = scopeOf(writer, access);
  const Id relaxed = writer.word(0);
  const Id value = body.idOf(access.operands.back());
  if (access.op == Op::Atomic) {
    return body.compute(atomicOperation(static_cast<AtomicOperation>(access.immediate)), type,
                        {pointer, scope, relaxed, value});
  }
  return body.compute(OpAtomicCompareExchange, type,
                      {pointer, scope, relaxed, relaxed, value, body.idOf(access.operands[1])});
}

/// SPIRV-Cross drops the Volatile operand, and `coherent` alone lets a load move out of a loop.
bool isVolatileWordForMoltenVk(const Body& body, const Instruction& access) {
  const shader::Type type = access.accessedType();
  return body.writer.isForMoltenVk() && access.memory.space == Space::Global &&
         access.memory.sharing == Sharing::Volatile && type.lanes == 1 && type.bytes() == 4;
}

Id emitAtomicLoadOrStore(Body& body, const Instruction& access) {
  Writer& writer = body.writer;
  const bool isFloat = access.accessedType().isFloat();
  Words operands = {emitPointer(body, access, {Scalar::I32}), scopeOf(writer, access),
                    writer.word(0)};
  if (access.op == Op::Load) {
    const Id word = body.compute(OpAtomicLoad, writer.wordType(), operands);
    return isFloat ? body.compute(OpBitcast, writer.typeOf(access.type), {word}) : word;
  }
  const Id value = body.idOf(access.operands[1]);
  operands.emplace_back(isFloat ? body.compute(OpBitcast, writer.wordType(), {value}) : value);
  body.emit(OpAtomicStore, operands);
  return 0;
}

}  // namespace

Id emitAccess(Body& body, const Instruction& access) {
  if (isVolatileWordForMoltenVk(body, access)) return emitAtomicLoadOrStore(body, access);
  const Id pointer = emitPointer(body, access, access.accessedType());
  if (access.op != Op::Load && access.op != Op::Store) return emitAtomic(body, access, pointer);
  Words operands = {pointer};
  if (access.op == Op::Store) operands.emplace_back(body.idOf(access.operands[1]));
  appendMemoryOperands(body, access, operands);
  if (access.op == Op::Load) return body.compute(OpLoad, body.writer.typeOf(access.type), operands);
  body.emit(OpStore, operands);
  return 0;
}

Id emitArgument(Body& body, const Instruction& argument) {
  Writer& writer = body.writer;
  const auto loadWord = [&](uint64_t offset) {
    const Id pointer =
        body.compute(OpAccessChain, writer.pointerTo(StorageClass::PushConstant, writer.wordType()),
                     {body.interface.arguments(), writer.word(0), writer.word(offset / 4)});
    return body.compute(OpLoad, writer.wordType(), {pointer});
  };
  const Id type = writer.typeOf(argument.type);
  Id bits = loadWord(argument.immediate);
  if (argument.type.scalar == Scalar::I32) return bits;
  if (argument.type.bytes() < 4) {
    bits = body.compute(OpShiftRightLogical, writer.wordType(),
                        {bits, writer.word(argument.immediate % 4 * 8)});
    return body.compute(OpUConvert, type, {bits});
  }
  if (argument.type.bytes() == 8) {
    const Id high = loadWord(argument.immediate + 4);
    bits = body.compute(OpCompositeConstruct, writer.typeOf({Scalar::I32, 2}), {bits, high});
  }
  return body.compute(OpBitcast, type, {bits});
}

void emitBarrier(Body& body, const Instruction& barrier) {
  using Semantics = spv::MemorySemanticsMask;
  Writer& writer = body.writer;
  Semantics mask = Semantics::AcquireRelease | Semantics::WorkgroupMemory;
  if (barrier.memory.space != Space::Shared) mask = mask | Semantics::UniformMemory;
  if (!writer.isForMoltenVk()) mask = mask | Semantics::MakeAvailable | Semantics::MakeVisible;
  const Id semantics = writer.word(mask);
  if (barrier.op == Op::Fence)
    return body.emit(OpMemoryBarrier, {scopeOf(writer, barrier), semantics});
  const Id scope =
      writer.word(barrier.op == Op::Barrier ? spv::Scope::Workgroup : spv::Scope::Subgroup);
  body.emit(OpControlBarrier, {scope, scope, semantics});
}

}  // namespace smelt::spirv

#include "compiler/lower/map_nvvm.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint32_t warpSize = 32;
constexpr uint32_t maxThreads = 1024;
constexpr uint32_t maxGridX = 1U << 31;
constexpr uint32_t maxGridYZ = 1U << 16;

Value* withRange(CallInst* call, uint32_t lowest, uint32_t end) {
  call->addRangeRetAttr(ConstantRange(APInt(32, lowest), APInt(32, end)));
  return call;
}

Value* mapRegister(IRBuilder<>& builder, StringRef name) {
  if (name == "warpsize") return builder.getInt32(warpSize);
  if (name == "clock" || name == "clock64") {
    return builder.CreateTrunc(createPrimitive(builder, Primitive::Clock, builder.getInt64Ty()),
                               builder.getIntNTy(name == "clock" ? 32 : 64));
  }
  if (name == "laneid") {
    return builder.CreateAnd(createPrimitive(builder, Primitive::ThreadRank, builder.getInt32Ty()),
                             warpSize - 1);
  }
  const auto [kind, component] = name.split('.');
  if (component != "x" && component != "y" && component != "z") return nullptr;
  const uint32_t axis = component.front() - 'x';
  const uint32_t maxGrid = axis == 0 ? maxGridX : maxGridYZ;
  if (kind == "tid")
    return withRange(createQuery(builder, Primitive::ThreadIndex, axis), 0, maxThreads);
  if (kind == "ctaid")
    return withRange(createQuery(builder, Primitive::BlockIndex, axis), 0, maxGrid - 1);
  if (kind == "nctaid")
    return withRange(createQuery(builder, Primitive::GridDim, axis), 1, maxGrid);
  if (kind != "ntid") return nullptr;
  const uint32_t constant = static_cast<uint32_t>(image::PipelineConstant::BlockDimX) + axis;
  return withRange(createQuery(builder, Primitive::PipelineConstant, constant), 1, maxThreads + 1);
}

Value* createFence(IRBuilder<>& builder, StringRef scope) {
  return builder.CreateFence(AtomicOrdering::SequentiallyConsistent,
                             builder.getContext().getOrInsertSyncScopeID(scope));
}

Value* createSpaceTest(IRBuilder<>& builder, const CallInst& call, Space space) {
  CallInst* test =
      createPrimitive(builder, Primitive::IsInSpace, builder.getInt1Ty(),
                      {call.getArgOperand(0), builder.getInt32(static_cast<uint32_t>(space))});
  test->addFnAttr(Attribute::NoMerge);
  return test;
}

Value* mapIntrinsic(IRBuilder<>& builder, IntrinsicInst& call) {
  StringRef name = call.getCalledFunction()->getName();
  if (name.consume_front("llvm.nvvm.read.ptx.sreg.")) return mapRegister(builder, name);
  switch (call.getIntrinsicID()) {
    case Intrinsic::nvvm_barrier_cta_sync_aligned_all:
      return createPrimitive(builder, Primitive::Barrier, builder.getVoidTy());
    case Intrinsic::nvvm_membar_cta:
      return createFence(builder, "block");
    case Intrinsic::nvvm_membar_gl:
    case Intrinsic::nvvm_membar_sys:
      return createFence(builder, "");
    case Intrinsic::nvvm_isspacep_global:
      return createSpaceTest(builder, call, Space::Global);
    case Intrinsic::nvvm_isspacep_shared:
      return createSpaceTest(builder, call, Space::Shared);
    case Intrinsic::nvvm_isspacep_local:
      return createSpaceTest(builder, call, Space::Local);
    case Intrinsic::nvvm_isspacep_const:
      return builder.getFalse();  // __constant__ variables live in global memory.
    case Intrinsic::trap:
    case Intrinsic::debugtrap:
      return callLibrary(builder, "__smelt_trap", builder.getVoidTy(), {});
    default:
      return nullptr;
  }
}

/// NVIDIA converts to at least 32 bits, saturating, and then drops the bits that do not fit.
Value* saturate(IRBuilder<>& builder, Instruction& conversion) {
  Type* type = conversion.getType();
  Type* wide = type->getWithNewBitWidth(std::max(32U, type->getScalarSizeInBits()));
  const Intrinsic::ID id =
      isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
  return builder.CreateTrunc(builder.CreateIntrinsic(wide, id, conversion.getOperand(0)), type);
}

Value* mapInstruction(IRBuilder<>& builder, Instruction& instruction) {
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return mapIntrinsic(builder, *call);
  if (isa<FPToSIInst, FPToUIInst>(instruction)) return saturate(builder, instruction);
  Type* type = instruction.getType();
  if (instruction.getOpcode() == Instruction::FRem && !type->isVectorTy()) {
    return callLibrary(builder, type->isFloatTy() ? "__nv_fmodf" : "__nv_fmod", type,
                       {instruction.getOperand(0), instruction.getOperand(1)});
  }
  return nullptr;
}

}  // namespace

void mapNvvm(Function& function, Context& context) { replaceEach(function, mapInstruction); }

}  // namespace smelt::lower

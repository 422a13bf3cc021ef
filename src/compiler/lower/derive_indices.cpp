#include "compiler/lower/derive_indices.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using image::PipelineConstant;

Value* constant(IRBuilder<>& builder, PipelineConstant which) {
  return createQuery(builder, Primitive::PipelineConstant, static_cast<uint32_t>(which));
}

/// The selects fold when the pipeline is built, and spare a block of fewer dimensions the division.
Value* threadIndex(IRBuilder<>& builder, uint32_t axis) {
  Value* rank = createPrimitive(builder, Primitive::ThreadRank, builder.getInt32Ty());
  Value* threads = constant(builder, PipelineConstant::ThreadsPerBlock);
  Value* width = constant(builder, PipelineConstant::BlockDimX);
  Value* height = constant(builder, PipelineConstant::BlockDimY);
  Value* isRow = builder.CreateICmpEQ(width, threads);
  if (axis == 0) return builder.CreateSelect(isRow, rank, builder.CreateURem(rank, width));
  Value* zero = builder.getInt32(0);
  Value* row = builder.CreateSelect(isRow, zero, builder.CreateUDiv(rank, width));
  Value* isPlane = builder.CreateICmpEQ(builder.CreateMul(width, height), threads);
  if (axis == 1) return builder.CreateSelect(isPlane, row, builder.CreateURem(row, height));
  return builder.CreateSelect(isPlane, zero, builder.CreateUDiv(row, height));
}

Value* blockIndex(IRBuilder<>& builder, uint32_t axis) {
  Value* first =
      loadArgument(builder, builder.getInt32Ty(),
                   offsetof(image::LaunchHeader, firstBlock) + (axis * sizeof(uint32_t)));
  return builder.CreateAdd(createQuery(builder, Primitive::WorkgroupIndex, axis), first);
}

}  // namespace

void deriveIndices(Function& function, Context& context) {
  if (context.target.isCpu) return;
  replaceEach<CallInst>(function, [](IRBuilder<>& builder, CallInst& call) -> Value* {
    if (primitiveOf(call) == Primitive::ThreadIndex)
      return threadIndex(builder, constantOperand(call, 0));
    if (primitiveOf(call) == Primitive::BlockIndex)
      return blockIndex(builder, constantOperand(call, 0));
    return nullptr;
  });
}

}  // namespace smelt::lower

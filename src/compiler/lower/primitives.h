// The target-neutral operations, which appear in the IR as calls. Those that source code may call
// are described in include/smelt/primitives.h.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/IR/IRBuilder.h>

namespace smelt::lower {

enum class Primitive : uint8_t {
  ThreadRank,
  ThreadIndex,       ///< (axis)
  BlockIndex,        ///< (axis)
  WorkgroupIndex,    ///< (axis): the block's index within the current slice of the grid.
  GridDim,           ///< (axis)
  PipelineConstant,  ///< (image::PipelineConstant)
  LogAddress,
  HeapAddress,
  Clock,
  MeetHost,
  IsInSpace,  ///< (pointer, Space)
  Exit,
  Barrier,
  GridSync,
  WindowSync,
  WarpBarrier,
  Shuffle,
  Ballot,
  ActiveMask,
  MatrixRows,
  Multiply16x8x16,
  Multiply8x8x8,
  Converge,     ///< The lanes that reach this point together pass it together.
  Yield,        ///< Lets the warp's other lanes run.
  Join,         ///< Does nothing, but keeps LLVM from copying its block.
  HalfToFloat,  ///< (the half's bits)
  FloatToHalf,
  ApproxDivide,
  ApproxSqrt,
  ApproxRsqrt,
  ApproxExp2,
  ApproxLog2,
  ApproxSin,
  ApproxCos,
};

std::optional<Primitive> primitiveOf(const llvm::Value& value);

/// The value of a primitive's constant operand, such as an axis.
uint32_t constantOperand(const llvm::CallInst& call, unsigned index);

/// Whether the operation waits for the lanes named by its first operand.
bool takesLaneMask(Primitive primitive);

/// Whether the operation involves the other lanes of the warp.
bool isWarpOperation(Primitive primitive);

/// Whether `value` is a barrier or a warp operation.
bool synchronizes(const llvm::Value& value);

/// Whether `function`, or one that it calls, has the operation.
bool usesPrimitive(const llvm::Function& function, Primitive primitive);

llvm::CallInst* createPrimitive(llvm::IRBuilderBase& builder, Primitive primitive,
                                llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands = {});

/// A 32-bit primitive that takes one constant, such as ThreadIndex.
llvm::CallInst* createQuery(llvm::IRBuilderBase& builder, Primitive primitive, uint32_t which);

/// `direct` on NVIDIA's driver, whose hardware does by itself what `portable` must see to. The
/// choice folds when the pipeline is built.
llvm::Value* selectForNvidia(llvm::IRBuilderBase& builder, llvm::Value* direct,
                             llvm::Value* portable);

}  // namespace smelt::lower

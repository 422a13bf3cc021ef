#include "compiler/lower/lower_arguments.h"

#include <cstddef>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/translate_addresses.h"
#include "compiler/source_error.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t maxParameterBytes = 32764;  // CUDA's limit.

Value* readHeader(IRBuilder<>& builder, CallInst& call) {
  if (primitiveOf(call) == Primitive::LogAddress) {
    return loadArgument(builder, call.getType(), offsetof(image::LaunchHeader, log));
  }
  if (primitiveOf(call) == Primitive::HeapAddress) {
    return loadFromMemoryMap(builder, builder.getInt64(offsetof(image::MemoryMap, heap)));
  }
  if (primitiveOf(call) != Primitive::GridDim) return nullptr;
  return loadArgument(
      builder, call.getType(),
      offsetof(image::LaunchHeader, gridDim) + (constantOperand(call, 0) * sizeof(uint32_t)));
}

Value* readParameter(IRBuilder<>& builder, const Argument& parameter, uint64_t offset) {
  if (!parameter.hasByValAttr()) return loadArgument(builder, parameter.getType(), offset);
  Value* block = argumentBlock(*builder.GetInsertBlock()->getModule());
  return builder.CreateAddrSpaceCast(builder.CreatePtrAdd(block, builder.getInt64(offset)),
                                     parameter.getType());
}

}  // namespace

Error lowerArguments(Function& function, Context& context) {
  replaceEach<CallInst>(function, readHeader);
  if (!isKernel(function)) return Error::success();

  image::Kernel& kernel = context.factsOf(function).kernel;
  const DataLayout& layout = function.getDataLayout();
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  uint64_t end = sizeof(image::LaunchHeader);
  for (Argument& parameter : function.args()) {
    const bool isStruct = parameter.hasByValAttr();
    Type* type = isStruct ? parameter.getParamByValType() : parameter.getType();
    const Align alignment =
        isStruct ? parameter.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
    const uint64_t offset = alignTo(end, alignment);
    end = offset + layout.getTypeAllocSize(type);
    if (end - sizeof(image::LaunchHeader) > maxParameterBytes) {
      return errorAt(function, "this kernel's parameters take more than 32764 bytes");
    }
    kernel.parameters.push_back(
        {.offset = static_cast<uint32_t>(offset), .size = static_cast<uint32_t>(end - offset)});
    if (parameter.use_empty()) continue;
    Value* value = readParameter(builder, parameter, offset);
    if (isa<Instruction>(value)) value->takeName(&parameter);
    parameter.replaceAllUsesWith(value);
  }
  if (usesPrimitive(function, Primitive::Clock)) {
    kernel.startTimeOffset = alignTo(end, sizeof(uint64_t));
    end = kernel.startTimeOffset + sizeof(uint64_t);
  }
  kernel.argumentBytes = alignTo(end, 16);
  return Error::success();
}

}  // namespace smelt::lower

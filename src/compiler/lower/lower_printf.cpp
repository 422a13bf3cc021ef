#include "compiler/lower/lower_printf.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr unsigned maxArguments = 32;  // CUDA's limit.

Value* widenToSlot(IRBuilder<>& builder, Value* argument) {
  return builder.CreateZExtOrTrunc(asInteger(builder, argument), builder.getInt64Ty());
}

Error lowerCall(CallInst& call) {
  Value* packed = call.getArgOperand(1);
  auto* layout = StructType::get(call.getContext());
  if (!isa<ConstantPointerNull>(packed)) {
    const auto* buffer = dyn_cast<AllocaInst>(packed);
    layout = buffer != nullptr ? dyn_cast<StructType>(buffer->getAllocatedType()) : nullptr;
    if (layout == nullptr) return errorAt(call, "vprintf is not supported in device code");
  }
  const unsigned count = layout->getNumElements();
  if (count > maxArguments) return errorAt(call, "device printf takes at most 32 arguments");

  IRBuilder<> builder(&call.getFunction()->getEntryBlock().front());
  Value* slots = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), count));
  builder.SetInsertPoint(&call);
  uint32_t pointers = 0;
  for (unsigned i = 0; i < count; ++i) {
    Type* type = layout->getElementType(i);
    if (type->isPointerTy()) pointers |= 1U << i;
    Value* argument = builder.CreateLoad(type, builder.CreateStructGEP(layout, packed, i));
    builder.CreateStore(widenToSlot(builder, argument),
                        builder.CreateConstGEP1_32(builder.getInt64Ty(), slots, i));
  }
  replace(call, callLibrary(builder, "__smelt_printf", call.getType(),
                            {call.getArgOperand(0), slots, builder.getInt32(count),
                             builder.getInt32(pointers)}));
  return Error::success();
}

}  // namespace

Error lowerPrintf(Function& function, Context& context) {
  for (CallInst* call : collect<CallInst>(function)) {
    if (call->getCalledOperand()->getName() != "vprintf") continue;
    if (Error error = lowerCall(*call)) return error;
  }
  return Error::success();
}

}  // namespace smelt::lower

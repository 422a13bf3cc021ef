#include "compiler/emit/cpu/checker_call.h"

#include "compiler/emit/cpu/lanes.h"
#include "image/check_abi.h"

namespace smelt::cpu {

using namespace llvm;
using image::CheckCall;
using image::CheckedWorker;

void emitCheckerCall(Function& helper) {
  constexpr Align alignment = Align::Of<CheckCall>();
  constexpr std::array offsets = {offsetof(CheckCall, sites), offsetof(CheckCall, ranks),
                                  offsetof(CheckCall, addresses), offsetof(CheckCall, origins),
                                  offsetof(CheckCall, details)};
  IRBuilder<> builder(BasicBlock::Create(helper.getContext(), "entry", &helper));
  AllocaInst* call = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), sizeof(CheckCall)));
  call->setAlignment(alignment);
  const auto at = [&](size_t offset) {
    return builder.CreatePtrAdd(call, builder.getInt64(offset));
  };
  for (const auto [operand, offset] : zip_equal(drop_begin(helper.args(), 2), offsets))
    builder.CreateAlignedStore(&operand, at(offset), alignment);

  Value* mask = helper.getArg(1);
  mask = builder.CreateBitCast(mask, builder.getIntNTy(mask->getType()->getPrimitiveSizeInBits()));
  Type* pointer = builder.getPtrTy();
  Value* check = loadFixed(builder, pointer, helper.getArg(0), offsetof(CheckedWorker, check));
  Value* checker = loadFixed(builder, pointer, helper.getArg(0), offsetof(CheckedWorker, checker));
  builder.CreateCall(
      FunctionType::get(builder.getVoidTy(), {pointer, pointer, builder.getInt32Ty()}, false),
      check, {checker, call, builder.CreateZExt(mask, builder.getInt32Ty())});
  builder.CreateRet(builder.CreateAlignedLoad(helper.getReturnType(),
                                              at(offsetof(CheckCall, addresses)), alignment));
}

}  // namespace smelt::cpu

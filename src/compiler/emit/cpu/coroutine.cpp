#include "compiler/emit/cpu/coroutine.h"

#include "image/launch_abi.h"

namespace smelt::cpu {
using namespace llvm;
namespace {

Value* findFrame(Lanes& lanes, Value* firstRank) {
  constexpr uint64_t frameAlignment = 256;
  IRBuilder<>& builder = lanes.builder;
  Type* size = builder.getInt64Ty();
  Value* needed = builder.CreateIntrinsic(Intrinsic::coro_size, size, {});
  Value* frameBytes = builder.CreateAnd(
      builder.CreateAdd(needed, builder.getInt64(frameAlignment - 1)), -frameAlignment);
  const auto bytesBefore = [&](Value* rank) {
    Value* groups = builder.CreateUDiv(builder.CreateAdd(rank, builder.getInt32(lanes.width - 1)),
                                       builder.getInt32(lanes.width));
    return builder.CreateMul(builder.CreateZExt(groups, size), frameBytes);
  };
  Type* pointer = builder.getPtrTy();
  Value* reserve =
      loadFixed(builder, pointer, lanes.worker(), offsetof(image::CpuWorker, reserveScratch));
  Value* scratch =
      builder.CreateCall(FunctionType::get(pointer, {pointer, size}, false), reserve,
                         {lanes.worker(), bytesBefore(loadThreadCount(builder, lanes.worker()))});
  return builder.CreatePtrAdd(scratch, bytesBefore(firstRank));
}

}  // namespace

Coroutine::Coroutine(Lanes& lanes, Value* firstRank)
    : lanes_(lanes), suspended_(lanes.createBlock("suspended")) {
  IRBuilder<>& builder = lanes.builder;
  Value* null = ConstantPointerNull::get(builder.getPtrTy());
  Value* id = builder.CreateIntrinsic(Intrinsic::coro_id, {builder.getInt32(0), null, null, null});
  handle_ = builder.CreateIntrinsic(Intrinsic::coro_begin, {id, findFrame(lanes, firstRank)});
}

void Coroutine::suspend() {
  BasicBlock* resumed = lanes_.createBlock("resumed");
  stop(false)->addCase(lanes_.builder.getInt8(0), resumed);
  lanes_.builder.SetInsertPoint(resumed);
}

void Coroutine::finish() {
  IRBuilder<>& builder = lanes_.builder;
  stop(true);
  builder.SetInsertPoint(suspended_);
  builder.CreateIntrinsic(Intrinsic::coro_end, {handle_, builder.getFalse(),
                                                ConstantTokenNone::get(builder.getContext())});
  builder.CreateRet(handle_);
}

SwitchInst* Coroutine::stop(bool isFinal) {
  IRBuilder<>& builder = lanes_.builder;
  Value* cause = builder.CreateIntrinsic(
      Intrinsic::coro_suspend,
      {ConstantTokenNone::get(builder.getContext()), builder.getInt1(isFinal)});
  return builder.CreateSwitch(cause, suspended_);
}

}  // namespace smelt::cpu

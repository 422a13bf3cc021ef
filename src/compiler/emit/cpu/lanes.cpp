#include "compiler/emit/cpu/lanes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "image/launch_abi.h"

namespace smelt::cpu {
using namespace llvm;

Lanes::Lanes(Output& output, Function& function, unsigned width)
    : output(output),
      function(function),
      builder(BasicBlock::Create(function.getContext(), "entry", &function)),
      width(width),
      mask_(allocate(maskType(), "active")) {}

Value* Lanes::broadcast(Value* value) {
  return value->getType()->isVectorTy() ? value : builder.CreateVectorSplat(width, value);
}

Value* Lanes::sequence(Value* first, int64_t stride) {
  if (stride == 0) return broadcast(first);
  SmallVector<Constant*> steps;
  for (uint64_t lane = 0; lane < width; ++lane) {
    steps.push_back(ConstantInt::get(first->getType(), lane * stride, /*IsSigned=*/true,
                                     /*ImplicitTrunc=*/true));
  }
  return builder.CreateAdd(broadcast(first), ConstantVector::get(steps));
}

void Lanes::forEachLane(function_ref<void(Value*)> body) {
  Value* inactive = builder.CreateNot(builder.CreateZExt(mask(), builder.getInt32Ty()));
  loop(inactive, builder.getInt32(~0U), [&](Value* passed) {
    body(builder.CreateBinaryIntrinsic(Intrinsic::cttz, builder.CreateNot(passed),
                                       builder.getTrue()));
    return builder.CreateOr(passed, builder.CreateAdd(passed, builder.getInt32(1)));
  });
}

void Lanes::loop(Value* first, Value* end, function_ref<Value*(Value*)> body) {
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* header = createBlock("loop");
  BasicBlock* after = createBlock("loop.end");
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  PHINode* counter = builder.CreatePHI(first->getType(), 2);
  Value* next = body(counter);
  counter->addIncoming(first, before);
  counter->addIncoming(next, builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateICmpULT(next, end), header, after);
  builder.SetInsertPoint(after);
}

void Lanes::repeat(Value* first, Value* end, uint64_t step, function_ref<void(Value*)> body) {
  loop(first, end, [&](Value* counter) {
    body(counter);
    return builder.CreateAdd(counter, ConstantInt::get(first->getType(), step));
  });
}

Value* Lanes::choose(Value* condition, function_ref<Value*()> likely,
                     function_ref<Value*()> unlikely) {
  if (condition == builder.getTrue()) return likely();
  BasicBlock* regular = createBlock("regular");
  BasicBlock* irregular = createBlock("irregular");
  BasicBlock* done = createBlock("chosen");
  builder.CreateCondBr(condition, regular, irregular,
                       MDBuilder(builder.getContext()).createLikelyBranchWeights());
  const auto emitArm = [&](BasicBlock*& block, function_ref<Value*()> arm) {
    builder.SetInsertPoint(block);
    Value* value = arm();
    block = builder.GetInsertBlock();
    builder.CreateBr(done);
    return value;
  };
  Value* usual = emitArm(regular, likely);
  Value* other = emitArm(irregular, unlikely);
  builder.SetInsertPoint(done);
  if (usual == nullptr) return nullptr;
  PHINode* result = builder.CreatePHI(usual->getType(), 2);
  result->addIncoming(usual, regular);
  result->addIncoming(other, irregular);
  return result;
}

Value* Lanes::pack(ArrayRef<Value*> fields) {
  Value* array = PoisonValue::get(ArrayType::get(fields.front()->getType(), fields.size()));
  for (const auto [index, field] : enumerate(fields))
    array = builder.CreateInsertValue(array, field, index);
  return array;
}

AllocaInst* Lanes::allocate(Type* type, const Twine& name) {
  BasicBlock& entry = function.getEntryBlock();
  AllocaInst* memory = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
  memory->setAlignment(std::min(memory->getAlign(), vectorAlignment));
  return memory;
}

AllocaInst* Lanes::declare(Value* value, const Twine& name) {
  AllocaInst* memory = allocate(value->getType(), name);
  builder.CreateAlignedStore(value, memory, memory->getAlign());
  return memory;
}

BasicBlock* Lanes::createBlock(const Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, &function);
}

void Lanes::finish() {
  EliminateUnreachableBlocks(function);
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* memory = dyn_cast<AllocaInst>(&instruction);
    if (memory != nullptr && isAllocaPromotable(memory)) variables.push_back(memory);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
  SmallVector<WeakTrackingVH> unused;
  for (Instruction& instruction : instructions(function)) {
    if (isInstructionTriviallyDead(&instruction)) unused.emplace_back(&instruction);
  }
  RecursivelyDeleteTriviallyDeadInstructions(unused);
}

Type* scalarType(LLVMContext& context, shader::Type type) {
  if (type.isVoid()) return Type::getVoidTy(context);
  if (type.isBool()) return Type::getInt1Ty(context);
  if (type.isInteger()) return Type::getIntNTy(context, type.bytes() / type.lanes * 8);
  return type.scalar == shader::Scalar::F32 ? Type::getFloatTy(context)
                                            : Type::getDoubleTy(context);
}

Value* loadFixed(IRBuilderBase& builder, Type* type, Value* record, uint64_t offset) {
  LoadInst* load = builder.CreateLoad(type, builder.CreatePtrAdd(record, builder.getInt64(offset)));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

Value* loadArgument(IRBuilderBase& builder, Type* type, Value* worker, uint64_t offset) {
  Value* block =
      loadFixed(builder, builder.getPtrTy(), worker, offsetof(image::CpuWorker, arguments));
  return loadFixed(builder, type, block, offset);
}

Value* loadBlockDim(IRBuilderBase& builder, Value* worker, uint64_t axis) {
  return loadFixed(builder, builder.getInt32Ty(), worker,
                   offsetof(image::CpuWorker, blockDim) + (axis * sizeof(uint32_t)));
}

Value* loadThreadCount(IRBuilderBase& builder, Value* worker) {
  Value* count = loadBlockDim(builder, worker, 0);
  for (const uint64_t axis : {1, 2})
    count = builder.CreateMul(count, loadBlockDim(builder, worker, axis));
  return count;
}

}  // namespace smelt::cpu

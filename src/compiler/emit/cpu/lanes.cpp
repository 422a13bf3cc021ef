#include "compiler/emit/cpu/lanes.h"

#include "image/launch_abi.h"

namespace smelt::cpu {
using namespace llvm;

Lanes::Lanes(Function& function, const shader::Function& source, unsigned width)
    : builder(BasicBlock::Create(function.getContext(), "entry", &function)),
      width(width),
      uniformity(source, width),
      function_(function),
      mask_(allocate(vectorType(builder.getInt1Ty()), "active")) {}

Value* Lanes::valueOf(const shader::Instruction* value) {
  if (value->op != shader::Op::Constant) return values.at(value);
  Type* type = typeOf(*value);
  return builder.CreateBitCast(builder.getIntN(type->getScalarSizeInBits(), value->immediate),
                               type);
}

Value* Lanes::broadcast(Value* value) {
  return value->getType()->isVectorTy() ? value : builder.CreateVectorSplat(width, value);
}

Value* Lanes::sequence(Type* element, int64_t stride) {
  SmallVector<Constant*> steps;
  for (int64_t lane = 0; lane < width; ++lane) {
    steps.push_back(ConstantInt::getSigned(element, lane * stride, /*ImplicitTrunc=*/true));
  }
  return ConstantVector::get(steps);
}

Type* Lanes::typeOf(const shader::Instruction& value) {
  Type* scalar = scalarType(builder.getContext(), value.type);
  return uniformity.varies(&value) ? vectorType(scalar) : scalar;
}

void Lanes::forEachLane(function_ref<void(Value*)> body) {
  Value* active = builder.CreateZExt(bitsOf(mask()), builder.getInt32Ty());
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* loop = createBlock("lane");
  BasicBlock* after = createBlock("lanes.done");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* left = builder.CreatePHI(active->getType(), 2);
  body(builder.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder.getTrue()));
  Value* rest = builder.CreateAnd(left, builder.CreateSub(left, builder.getInt32(1)));
  left->addIncoming(active, before);
  left->addIncoming(rest, builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateIsNull(rest), after, loop);
  builder.SetInsertPoint(after);
}

Value* Lanes::pack(ArrayRef<Value*> fields) {
  Value* array = PoisonValue::get(ArrayType::get(fields.front()->getType(), fields.size()));
  for (const auto [index, field] : enumerate(fields))
    array = builder.CreateInsertValue(array, field, index);
  return array;
}

AllocaInst* Lanes::spillSlot(unsigned slot) {
  AllocaInst*& memory = spillSlots_.at(slot);
  if (memory == nullptr) memory = allocate(vectorType(builder.getInt64Ty()), "spill");
  return memory;
}

Value* Lanes::spill(unsigned slot, Value* vector) {
  AllocaInst* memory = spillSlot(slot);
  builder.CreateAlignedStore(vector, memory, memory->getAlign());
  return memory;
}

AllocaInst* Lanes::allocate(Type* type, const Twine& name) {
  BasicBlock& entry = function_.getEntryBlock();
  AllocaInst* memory = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
  memory->setAlignment(std::min(memory->getAlign(), Align(64)));
  return memory;
}

BasicBlock* Lanes::createBlock(const Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, &function_);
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

#include "compiler/lower/memory.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/ir_helpers.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

GlobalVariable* byteArray(Module& module, StringRef name, Space space) {
  if (GlobalVariable* existing = module.getGlobalVariable(name)) return existing;
  auto* array =
      new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0),
                         space == Space::Argument, GlobalValue::ExternalLinkage, nullptr, name,
                         nullptr, GlobalValue::NotThreadLocal, static_cast<unsigned>(space));
  array->setAlignment(Align(image::argumentAlignment));
  return array;
}

}  // namespace

GlobalVariable* sharedMemory(Module& module) {
  return byteArray(module, "smelt.shared", Space::Shared);
}

GlobalVariable* argumentBlock(Module& module) {
  return byteArray(module, "smelt.arguments", Space::Argument);
}

Value* loadArgument(IRBuilderBase& builder, Type* type, uint64_t offset) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateLoad(type,
                            builder.CreatePtrAdd(argumentBlock(module), builder.getInt64(offset)));
}

Use* accessedPointer(Instruction& instruction) {
  if (isa<StoreInst>(instruction)) return &instruction.getOperandUse(1);
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    return &instruction.getOperandUse(0);
  }
  return nullptr;
}

Type* accessedType(const Instruction& access) {
  if (isa<LoadInst>(access)) return access.getType();
  return access.getOperand(isa<StoreInst>(access) ? 0 : 1)->getType();
}

Address Address::of(Instruction& access) {
  // LLVM may have folded a constant offset into the pointer.
  Value* pointer = accessedPointer(access)->get();
  IRBuilder<> builder(access.getContext());
  if (Operator::getOpcode(pointer) == Instruction::IntToPtr) {
    return {.offset = cast<User>(pointer)->getOperand(0)};
  }
  if (isa<ConstantData>(pointer)) return {.offset = builder.getInt64(0)};
  auto* step = dyn_cast<GEPOperator>(pointer);
  if (step == nullptr) return {.array = pointer, .offset = builder.getInt32(0)};
  return {.array = step->getPointerOperand(),
          .offset = builder.CreateTrunc(step->getOperand(1), builder.getInt32Ty())};
}

Space Address::space() const {
  if (array == nullptr) return Space::Global;
  if (isa<AllocaInst>(array)) return Space::Local;
  return static_cast<Space>(array->getType()->getPointerAddressSpace());
}

Value* Address::pointer(IRBuilderBase& builder, Type* unit) const {
  // Inserted by hand, since the builder would fold a constant address into another shape.
  if (array == nullptr) {
    return builder.Insert(
        new IntToPtrInst(offset, builder.getPtrTy(static_cast<unsigned>(Space::Global))));
  }
  return builder.Insert(
      GetElementPtrInst::Create(unit != nullptr ? unit : builder.getInt8Ty(), array, offset));
}

Address Address::plus(IRBuilderBase& builder, uint64_t distance) const {
  if (distance == 0) return *this;
  return {.array = array,
          .offset = builder.CreateAdd(offset, ConstantInt::get(offset->getType(), distance))};
}

void redirect(Instruction& access, const Address& address, Type* unit) {
  IRBuilder<> builder(&access);
  accessedPointer(access)->set(address.pointer(builder, unit));
}

SmallVector<Instruction*> collectAccesses(Function& function) {
  SmallVector<Instruction*> accesses = collect(function);
  erase_if(accesses, [](Instruction* each) { return accessedPointer(*each) == nullptr; });
  return accesses;
}

uint64_t accessedBytes(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(accessedType(access));
}

uint64_t localBytes(const AllocaInst& local) {
  return local.getAllocationSize(local.getDataLayout()).value_or(TypeSize::getZero());
}

bool mayBeWritten(const Value& pointer) {
  SmallVector<const Use*> pending(make_pointer_range(pointer.uses()));
  SmallPtrSet<const User*, 16> seen;
  while (!pending.empty()) {
    const Use* use = pending.pop_back_val();
    const User* user = use->getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
      if (seen.insert(user).second) append_range(pending, make_pointer_range(user->uses()));
      continue;
    }
    const bool isCopySource = isa<MemTransferInst>(user) && use->getOperandNo() == 1;
    if (!isCopySource && !isa<LoadInst, ICmpInst>(user)) return true;
  }
  return false;
}

void copyAccessKind(Instruction& piece, const Instruction& original) {
  const auto copy = [](auto& to, const auto& from) {
    to.setVolatile(from.isVolatile());
    to.setAtomic(from.getOrdering(), from.getSyncScopeID());
  };
  if (const auto* load = dyn_cast<LoadInst>(&original)) copy(cast<LoadInst>(piece), *load);
  if (const auto* store = dyn_cast<StoreInst>(&original)) copy(cast<StoreInst>(piece), *store);
  piece.copyMetadata(original, {LLVMContext::MD_invariant_load});
}

std::pair<Value*, int64_t> splitConstantTerm(Value* offset) {
  using namespace PatternMatch;
  ConstantInt* term = nullptr;
  Value* rest = nullptr;
  if (match(offset, m_ConstantInt(term))) return {nullptr, term->getSExtValue()};
  if (!match(offset, m_AddLike(m_Value(rest), m_ConstantInt(term)))) return {offset, 0};
  const auto [varying, constant] = splitConstantTerm(rest);
  return {varying, static_cast<uint64_t>(constant) + term->getSExtValue()};
}

}  // namespace smelt::lower

#include "compiler/lower/pointer_spaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint8_t inGlobal = 1;
constexpr uint8_t inShared = 2;
constexpr uint8_t inLocal = 4;
constexpr uint8_t inArguments = 8;
constexpr uint8_t isNull = 16;

uint8_t ofAddressSpace(unsigned number) {
  if (number == static_cast<unsigned>(Space::Shared)) return inShared;
  if (number == static_cast<unsigned>(Space::Local)) return inLocal;
  return number == static_cast<unsigned>(Space::Argument) ? inArguments : inGlobal;
}

/// Whether the whole address may survive in the result of `user`, which takes it as an integer.
bool keepsAddress(const User* user) {
  if (isa<ICmpInst, TruncInst>(user)) return false;
  if (Operator::getOpcode(user) == Instruction::And) {
    const auto* mask = dyn_cast<ConstantInt>(user->getOperand(1));
    return mask == nullptr || mask->getValue().getActiveBits() > 32;
  }
  return true;
}

bool letsEscape(const Use& pointer) {
  const User* user = pointer.getUser();
  if (isa<PtrToIntOperator>(user)) return any_of(user->users(), keepsAddress);
  if (isa<StoreInst>(user)) return pointer.getOperandNo() == 0;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) return pointer.getOperandNo() != 0;
  if (isa<CallBase>(user)) return !isa<IntrinsicInst>(user) && !primitiveOf(*user);
  return isa<InsertValueInst, InsertElementInst>(user);
}

}  // namespace

PointerSpaces::PointerSpaces(Function& function) {
  const ReversePostOrderTraversal<Function*> blocks(&function);
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock* block : blocks) {
      for (const Instruction& instruction : *block) changed |= update(instruction);
    }
  }
}

bool PointerSpaces::update(const Instruction& instruction) {
  const Set escapedBefore = escaped_;
  for (const Use& operand : instruction.operands()) {
    if (operand->getType()->isPointerTy() && letsEscape(operand)) {
      escaped_ |= lookUp(operand) & (inShared | inLocal);
    }
  }
  if (!instruction.getType()->isPointerTy()) return escaped_ != escapedBefore;
  const Set before = lookUp(&instruction);
  const Set after = before | derive(&instruction);
  sets_[&instruction] = after;
  return after != before || escaped_ != escapedBefore;
}

PointerSpaces::Set PointerSpaces::lookUp(const Value* pointer) const {
  return isa<Instruction>(pointer) ? sets_.lookup(pointer) : derive(pointer);
}

PointerSpaces::Set PointerSpaces::derive(const Value* pointer) const {
  if (isa<UndefValue>(pointer)) return 0;
  if (isa<ConstantPointerNull>(pointer)) return isNull;
  if (const unsigned number = pointer->getType()->getPointerAddressSpace(); number != 0) {
    return ofAddressSpace(number);
  }
  if (isa<GlobalValue>(pointer)) return inGlobal;
  if (isa<AllocaInst>(pointer)) return inLocal;
  if (const auto* parameter = dyn_cast<Argument>(pointer)) {
    return parameter->hasByValAttr() ? inArguments : inGlobal;
  }
  const auto* user = cast<User>(pointer);
  if (isa<PHINode, SelectInst>(user)) {
    Set all = 0;
    for (const Value* input : drop_begin(user->operands(), isa<SelectInst>(user) ? 1 : 0)) {
      all |= lookUp(input);
    }
    return all;
  }
  if (isa<GEPOperator>(user) && isa<ConstantPointerNull>(user->getOperand(0))) {
    return ofOpaque(user);
  }
  if (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(user)) return lookUp(user->getOperand(0));
  return ofOpaque(isa<IntToPtrInst>(user) ? user->getOperand(0) : user);
}

PointerSpaces::Set PointerSpaces::ofOpaque(const Value* bits) const {
  // The host can only have passed global addresses.
  if (const auto* load = dyn_cast<LoadInst>(bits)) {
    const Value* source = getUnderlyingObject(load->getPointerOperand());
    if (!isa<Instruction>(source) && derive(source) == inArguments) return inGlobal | isNull;
  }
  return inGlobal | isNull | escaped_;
}

SmallVector<Space, 3> PointerSpaces::of(const Value* pointer) const {
  const Set set = lookUp(pointer);
  if (set == inArguments) return {Space::Argument};
  SmallVector<Space, 3> spaces;
  if ((set & inShared) != 0) spaces.push_back(Space::Shared);
  if ((set & inLocal) != 0) spaces.push_back(Space::Local);
  if ((set & (inGlobal | inArguments)) != 0 || spaces.empty()) spaces.push_back(Space::Global);
  return spaces;
}

bool PointerSpaces::mayBeNull(const Value* pointer) const {
  return (lookUp(pointer) & isNull) != 0;
}

}  // namespace smelt::lower

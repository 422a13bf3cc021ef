#include "compiler/lower/word_access.h"

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

WordAccess::WordAccess(Instruction& access, uint64_t wordBytes)
    : access_(access),
      builder_(&access),
      wordType_(builder_.getIntNTy(wordBytes * 8)),
      address_(Address::of(access)) {
  if (accessedBytes(access) == wordBytes) return;
  Value* excess = builder_.CreateAnd(address_.offset, wordBytes - 1);
  address_.offset = builder_.CreateSub(address_.offset, excess);
  shift_ = builder_.CreateShl(builder_.CreateZExtOrTrunc(excess, wordType_), 3);
}

Value* WordAccess::load() {
  LoadInst* word = loadWord();
  copyAccessKind(*word, access_);
  return extract(word);
}

void WordAccess::store(Value* value) {
  Value* word = insert(shift_ == nullptr ? nullptr : loadWord(), value);
  copyAccessKind(*builder_.CreateStore(word, address_.pointer(builder_)), access_);
}

Value* WordAccess::updateAtomically(Update update) {
  LoadInst* first = loadWord();
  first->setVolatile(true);
  BasicBlock* before = access_.getParent();
  BasicBlock* after = before->splitBasicBlock(&access_, "updated");
  BasicBlock* retry = BasicBlock::Create(access_.getContext(), "retry", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, retry);

  builder_.SetInsertPoint(retry);
  PHINode* expected = builder_.CreatePHI(wordType_, 2, "expected");
  Value* old = extract(expected);
  Value* desired = insert(expected, update(builder_, old));
  Value* exchange = builder_.CreateAtomicCmpXchg(
      address_.pointer(builder_), expected, desired, MaybeAlign(), AtomicOrdering::Monotonic,
      AtomicOrdering::Monotonic, getAtomicSyncScopeID(&access_).value_or(SyncScope::System));
  Value* found = builder_.CreateExtractValue(exchange, 0, "found");
  builder_.CreateCondBr(builder_.CreateICmpEQ(found, expected), after, retry);
  expected->addIncoming(first, before);
  expected->addIncoming(found, retry);
  return old;
}

LoadInst* WordAccess::loadWord() {
  return builder_.CreateLoad(wordType_, address_.pointer(builder_));
}

Value* WordAccess::extract(Value* word) {
  if (shift_ != nullptr) word = builder_.CreateLShr(word, shift_);
  return extractBits(builder_, word, 0, accessedType(access_));
}

Value* WordAccess::insert(Value* word, Value* value) {
  Value* bits = builder_.CreateZExt(asInteger(builder_, value), wordType_);
  if (shift_ == nullptr) return bits;
  Value* ones =
      builder_.getInt(APInt::getLowBitsSet(wordType_->getBitWidth(), accessedBytes(access_) * 8));
  Value* others = builder_.CreateAnd(word, builder_.CreateNot(builder_.CreateShl(ones, shift_)));
  return builder_.CreateOr(others, builder_.CreateShl(bits, shift_));
}

uint64_t sharedWordBytes(Function& function) {
  uint64_t bytes = sizeof(uint32_t);
  for (Instruction* access : collectAccesses(function)) {
    if (access->isAtomic() && Address::of(*access).space() == Space::Shared) {
      bytes = std::max(bytes, accessedBytes(*access));
    }
  }
  return bytes;
}

}  // namespace smelt::lower

#include "compiler/lower/unify_array_types.h"

#include <llvm/ADT/MapVector.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/word_access.h"

namespace smelt::lower {
using namespace llvm;
namespace {

void splitIntoWords(Instruction& access, uint64_t wordBytes) {
  IRBuilder<> builder(&access);
  const Address address = Address::of(access);
  Type* wordType = builder.getIntNTy(wordBytes * 8);
  auto* store = dyn_cast<StoreInst>(&access);
  SmallVector<Value*> words;
  for (uint64_t start = 0; start < accessedBytes(access); start += wordBytes) {
    Value* pointer = address.plus(builder, start).pointer(builder);
    Instruction* piece = nullptr;
    if (store != nullptr) {
      Value* whole = asInteger(builder, store->getValueOperand());
      piece = builder.CreateStore(extractBits(builder, whole, start * 8, wordType), pointer);
    } else {
      piece = builder.CreateLoad(wordType, pointer);
    }
    copyAccessKind(*piece, access);
    words.push_back(piece);
  }
  replace(access, store != nullptr ? nullptr : joinBits(builder, words, access.getType()));
}

void moveWords(Instruction& access, uint64_t wordBytes) {
  if (!isa<LoadInst, StoreInst>(access)) return;  // expandAtomics left it on a whole word.
  if (accessedBytes(access) >= wordBytes) return splitIntoWords(access, wordBytes);
  const bool isShared = Address::of(access).space() == Space::Shared;
  WordAccess word(access, wordBytes);
  if (isa<LoadInst>(access)) return replace(access, word.load());
  Value* value = access.getOperand(0);
  if (isShared) {
    // Other threads may be writing the rest of the word.
    word.updateAtomically([&](IRBuilder<>&, Value*) { return value; });
  } else {
    word.store(value);
  }
  access.eraseFromParent();
}

}  // namespace

void unifyArrayTypes(Function& function, Context& context) {
  MapVector<Value*, SmallVector<Instruction*>> accessesByArray;
  for (Instruction* access : collectAccesses(function)) {
    const Address address = Address::of(*access);
    const bool lacksViews = address.space() == Space::Shared && !context.target.hasSharedViews;
    if (lacksViews || address.space() == Space::Local)
      accessesByArray[address.array].push_back(access);
  }
  for (const auto& [array, accesses] : accessesByArray) {
    if (all_equal(map_range(accesses, [](Instruction* each) { return accessedType(*each); })))
      continue;
    const uint64_t wordBytes =
        isa<AllocaInst>(array) ? sizeof(uint32_t) : sharedWordBytes(function);
    for (Instruction* access : accesses) moveWords(*access, wordBytes);
  }
}

}  // namespace smelt::lower

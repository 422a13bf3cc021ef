// Reaching a value through the aligned word that holds it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/lower/memory.h"

namespace smelt::lower {

class WordAccess {
 public:
  /// Inserts its code before `access`, whose value must be no larger than `wordBytes`.
  WordAccess(llvm::Instruction& access, uint64_t wordBytes);

  /// Gives a new value, of the access's type, from the old one.
  using Update = llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::Value*)>;

  llvm::Value* load();

  /// For a word that no other thread writes.
  void store(llvm::Value* value);

  /// Retries a compare-and-swap until it succeeds, and returns the value that it replaced.
  llvm::Value* updateAtomically(Update update);

 private:
  llvm::LoadInst* loadWord();
  llvm::Value* extract(llvm::Value* word);
  llvm::Value* insert(llvm::Value* word, llvm::Value* value);

  llvm::Instruction& access_;
  llvm::IRBuilder<> builder_;
  llvm::IntegerType* wordType_;
  Address address_;
  llvm::Value* shift_ = nullptr;  ///< Null if the value fills the word.
};

/// The smallest unit, in bytes, in which the function can atomically update shared memory that has
/// a single type.
uint64_t sharedWordBytes(llvm::Function& function);

}  // namespace smelt::lower

// Finds the kinds of memory into which each pointer of a function may point.
#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include "compiler/lower/memory.h"

namespace smelt::lower {

/// Never guesses. A pointer read from memory or made from an integer may be global, or in any space
/// of which the function stores an address or turns one into an integer.
class PointerSpaces {
 public:
  explicit PointerSpaces(llvm::Function& function);

  /// The spaces that an access through `pointer` may reach, global last; never none. A pointer
  /// that may be in the argument block or elsewhere reaches the block as global memory.
  [[nodiscard]] llvm::SmallVector<Space, 3> of(const llvm::Value* pointer) const;

  [[nodiscard]] bool mayBeNull(const llvm::Value* pointer) const;

 private:
  using Set = uint8_t;

  [[nodiscard]] Set lookUp(const llvm::Value* pointer) const;
  [[nodiscard]] Set derive(const llvm::Value* pointer) const;
  [[nodiscard]] Set ofOpaque(const llvm::Value* bits) const;
  bool update(const llvm::Instruction& instruction);

  llvm::DenseMap<const llvm::Value*, Set> sets_;
  Set escaped_ = 0;
};

}  // namespace smelt::lower

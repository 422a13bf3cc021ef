// Finds how a function's values differ between the lanes that run it together.
#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "compiler/shader/ir.h"

namespace smelt::cpu {

class Uniformity {
 public:
  Uniformity(const shader::Function& function, unsigned width);

  /// False only if all active lanes are sure to agree.
  [[nodiscard]] bool varies(const shader::Instruction* value) const {
    return varying_.contains(value);
  }

  /// A guess at the step from each lane's value to the next lane's, to be checked at run time.
  std::optional<int64_t> likelyStride(const shader::Instruction* value);

 private:
  struct Nesting {
    unsigned depth = 0;
    unsigned divergentDepth = 0;  ///< Of the innermost region that only some lanes may run.
    const shader::Instruction* loop = nullptr;
    unsigned loopDepth = 0;
  };

  void visit(const shader::Region& region, const Nesting& nesting);
  [[nodiscard]] bool derivesVarying(const shader::Instruction& value) const;
  std::optional<int64_t> guessStride(const shader::Instruction& value);
  std::optional<int64_t> guessWithConstant(shader::Op op, int64_t stride, uint64_t constant) const;

  unsigned width_;
  /// Also the ifs and loops that lanes may enter or leave apart.
  llvm::DenseSet<const shader::Instruction*> varying_;
  llvm::DenseMap<const shader::Instruction*, unsigned> variableDepths_;
  llvm::DenseMap<const shader::Instruction*, std::optional<int64_t>> strides_;
};

}  // namespace smelt::cpu

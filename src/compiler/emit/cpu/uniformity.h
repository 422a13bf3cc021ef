// Finds how a function's values differ between the lanes that run it together.
#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "compiler/emit/cpu/output.h"

namespace smelt::cpu {

/// A warp is any 32 threads in a row, and may span rows of its block. Narrower groups never do, so
/// their lanes share threadIdx.y and .z, and count up threadIdx.x from a multiple of their width.
inline bool staysInRow(unsigned width) { return width < warpSize; }

class Uniformity {
 public:
  /// `steady` is as SteadyValues::values, for code that runs only within spans.
  Uniformity(const shader::Function& function, unsigned width,
             llvm::ArrayRef<const shader::Instruction*> steady = {});

  [[nodiscard]] unsigned width() const { return width_; }

  /// False only if all active lanes are sure to agree.
  [[nodiscard]] bool varies(const shader::Instruction* value) const {
    return varying_.contains(value);
  }

  /// Whether an assignment must leave the inactive lanes of its variable as they are.
  [[nodiscard]] bool skipsLanes(const shader::Instruction* assignment) const {
    return partialAssignments_.contains(assignment);
  }

  /// The step from each lane's integer to the next lane's, if that is certain. Sums may wrap.
  [[nodiscard]] std::optional<int64_t> exactStride(const shader::Instruction* value) const;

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
  void visitAssignment(const shader::Instruction& assignment, const Nesting& nesting);
  [[nodiscard]] bool derivesVarying(const shader::Instruction& value) const;
  void findExactStrides(const shader::Function& function);
  [[nodiscard]] std::optional<int64_t> proveStride(const shader::Instruction& value) const;
  [[nodiscard]] bool movesInStep(const shader::Instruction& variable) const;
  [[nodiscard]] bool isLaneIndex(const shader::Instruction& value) const;
  std::optional<int64_t> guessStride(const shader::Instruction& value);
  std::optional<int64_t> guessWithConstant(shader::Op op, int64_t stride, uint64_t constant) const;

  unsigned width_;
  llvm::DenseSet<const shader::Instruction*> steady_;
  /// Also the ifs and loops that lanes may enter or leave apart.
  llvm::DenseSet<const shader::Instruction*> varying_;
  llvm::DenseSet<const shader::Instruction*> partialAssignments_;
  llvm::DenseSet<const shader::Instruction*> unassigned_;  ///< Variables, so far in a visit.
  llvm::DenseMap<const shader::Instruction*, unsigned> variableDepths_;
  llvm::DenseMap<const shader::Instruction*, llvm::SmallVector<const shader::Instruction*>>
      assigned_;
  llvm::DenseMap<const shader::Instruction*, int64_t> exactStrides_;
  llvm::DenseMap<const shader::Instruction*, std::optional<int64_t>> strides_;
};

}  // namespace smelt::cpu

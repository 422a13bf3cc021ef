// What stands in for a double in the fp64 modes `fast` and `float`: a vector of two floats, whose
// arithmetic is in src/device/fp64/pairs.cu, or one float. Values of that type are called narrow.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/device_compiler.h"

namespace smelt::lower {

class NarrowFormat {
 public:
  NarrowFormat(llvm::IRBuilder<>& builder, Fp64Mode mode)
      : builder_(builder), usesPairs_(mode == Fp64Mode::Fast) {}

  [[nodiscard]] llvm::Type* type() const;

  /// Whether narrowing this double is known to lose nothing.
  [[nodiscard]] bool holdsExactly(const llvm::Value* wide) const;

  llvm::Value* narrow(llvm::Value* wide);
  llvm::Value* widen(llvm::Value* narrow);

  /// The nearest float.
  llvm::Value* leading(llvm::Value* narrow);
  llvm::Value* compare(llvm::CmpInst::Predicate predicate, llvm::Value* x, llvm::Value* y);

  /// `operation` on narrow operands. It is arithmetic, a square root or a deferred function.
  llvm::Value* compute(llvm::Instruction& operation, llvm::ArrayRef<llvm::Value*> operands);

 private:
  [[nodiscard]] std::array<float, 2> split(double constant) const;
  llvm::Value* call(const llvm::Twine& name, llvm::Type* result,
                    llvm::ArrayRef<llvm::Value*> arguments);

  llvm::IRBuilder<>& builder_;
  bool usesPairs_;
};

}  // namespace smelt::lower

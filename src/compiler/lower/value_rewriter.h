// The common part of the passes that replace each value of some types by one or more simpler ones.
#pragma once

#include <optional>

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Error.h>

namespace smelt::lower {

class ValueRewriter {
 public:
  using Parts = llvm::SmallVector<llvm::Value*, 4>;

  virtual ~ValueRewriter() = default;

  llvm::Error run(llvm::Function& function);

 protected:
  [[nodiscard]] virtual bool isRewritten(llvm::Type* type) const = 0;
  virtual Parts splitConstant(llvm::Constant* constant) = 0;

  /// The parts of the result of an instruction that makes or uses a rewritten value: one if its
  /// type stays, and any number if it is void. Nothing if the operation is not supported. Phis,
  /// freezes and selects on one condition do not come here.
  virtual std::optional<Parts> rewrite(llvm::IRBuilder<>& builder,
                                       llvm::Instruction& instruction) = 0;

  /// A value whose type stays is its own only part.
  Parts partsOf(llvm::Value* value);

 private:
  std::optional<Parts> visit(llvm::Instruction& instruction);
  void connect(llvm::PHINode& phi);

  llvm::DenseMap<llvm::Value*, Parts> parts_;
};

}  // namespace smelt::lower

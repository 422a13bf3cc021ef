// One PTX instruction, while it is translated to LLVM IR.
#pragma once

#include <string>

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ptx/syntax.h"

namespace smelt::ptx {

struct Type {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, BrainFloat, Predicate };

  Kind kind = Kind::Bits;
  unsigned bits = 32;  ///< Of one lane.
  unsigned lanes = 1;

  static std::optional<Type> named(llvm::StringRef modifier);

  [[nodiscard]] bool isSigned() const { return kind == Kind::Signed; }
  [[nodiscard]] bool isReal() const { return kind == Kind::Float || kind == Kind::BrainFloat; }
  [[nodiscard]] Type withBits(unsigned count) const { return {kind, count}; }
  [[nodiscard]] llvm::Type* in(llvm::LLVMContext& context) const;
};

inline constexpr Type wordType = {Type::Kind::Unsigned, 32};
inline constexpr Type predicateType = {Type::Kind::Predicate, 1};

/// Where a function's PTX keeps its values: in local integers, which LLVM then promotes.
struct Registers {
  /// The outermost first. One asm may open a scope or declare a register for a later one.
  std::vector<llvm::StringMap<llvm::AllocaInst*>> scopes{1};
  llvm::SmallVector<llvm::AllocaInst*> arguments;  ///< Of the current asm.
  llvm::AllocaInst* carry = nullptr;
};

/// After a failure its methods still give values of the right types, so callers need not check.
class Operation {
 public:
  Operation(const Statement& statement, Registers& registers, llvm::IRBuilder<>& builder);

  llvm::IRBuilder<>& builder() { return builder_; }
  [[nodiscard]] llvm::StringRef name() const { return statement_.name; }
  [[nodiscard]] size_t operandCount() const { return statement_.operands.size(); }
  const Operand& operand(size_t index);
  /// The instruction's types, in the order in which it names them.
  Type type(size_t index = 0);

  /// Takes a modifier, if it is there. One that nobody takes is an error.
  bool has(llvm::StringRef modifier);
  /// Takes the first of these that is there; empty if none is.
  llvm::StringRef oneOf(llvm::ArrayRef<llvm::StringRef> modifiers);
  /// Takes every modifier that begins with one of these.
  void ignore(llvm::ArrayRef<llvm::StringRef> prefixes);

  llvm::Value* read(const Operand& source, Type type);
  void write(const Operand& target, llvm::Value* value, Type type);
  llvm::Value* in(size_t index, Type type) { return read(operand(index), type); }
  llvm::Value* in(size_t index) { return in(index, type()); }
  void out(llvm::Value* value, Type type) { write(operand(0), value, type); }
  void out(llvm::Value* value) { out(value, type()); }
  /// For a result `a|p`, of which `p` is optional.
  void outWithPredicate(llvm::Value* value, Type type, llvm::Value* predicate);

  llvm::Value* carry();
  void setCarry(llvm::Value* bit);

  void fail(const llvm::Twine& reason = "is not supported");
  /// What is wrong with the instruction, once it has been translated; empty if nothing is.
  std::string problem();

 private:
  llvm::AllocaInst* find(const Operand& operand);
  llvm::Value* readInteger(const Operand& source, Type type);

  const Statement& statement_;
  Registers& registers_;
  llvm::IRBuilder<>& builder_;
  llvm::SmallVector<Type, 2> types_;
  llvm::SmallVector<llvm::StringRef> modifiers_;
  std::string reason_;
};

}  // namespace smelt::ptx

// How MSL spells types, constants and arithmetic.
#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>

#include "compiler/shader/ir.h"

namespace smelt::msl {

struct Expression {
  std::string text;
  bool hasOperator = false;

  /// The text in a form that can stand beside any operator.
  [[nodiscard]] std::string operand() const { return hasOperator ? "(" + text + ")" : text; }
};

/// Integers are unsigned, so that they wrap.
std::string typeName(shader::Type type);

Expression literal(shader::Type type, uint64_t bits);

Expression call(const std::string& function, llvm::ArrayRef<Expression> arguments);

/// The same bits as another type.
Expression bitcast(shader::Type type, const Expression& value);

/// An operation that reads nothing but its operands.
Expression arithmetic(const shader::Instruction& instruction, llvm::ArrayRef<Expression> operands);

}  // namespace smelt::msl

// The statements of PTX that an asm block may hold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace smelt::ptx {

struct Operand {
  enum class Kind : uint8_t {
    Name,      ///< A register or a label.
    Argument,  ///< The asm's operand `number`.
    Integer,
    Real,
    Address,  ///< The sum of `parts`.
    Vector,
    Pair,  ///< Two results: `a|b`.
    Sink,  ///< `_`
  };

  Kind kind = Kind::Sink;
  std::string name;
  std::string selector;  ///< What follows a dot, as in `%tid.x` and `a.b0`.
  uint64_t number = 0;
  double real = 0;
  bool isNegated = false;
  std::vector<Operand> parts;
};

struct Statement {
  enum class Kind : uint8_t { Open, Close, Registers, Label, Instruction };

  Kind kind = Kind::Instruction;
  std::string name;  ///< The label, or the opcode.
  std::vector<std::string> modifiers;
  std::optional<Operand> guard;
  std::vector<Operand> operands;  ///< Or the registers that are declared.
};

/// Parses the text of an asm as LLVM stores it, with `$0` for its first operand.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef text);

}  // namespace smelt::ptx

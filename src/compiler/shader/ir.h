// The structured IR: typed values, variables, ifs and loops, as a shading language has them.
// A value is visible from its instruction to the end of the region that holds it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace smelt::shader {

enum class Scalar : uint8_t { Void, Bool, I8, I16, I32, I64, F32, F64 };

struct Type {
  Scalar scalar = Scalar::Void;
  uint8_t lanes = 1;  ///< 2 or 4 only on the way to or from memory, or from a matrix.

  [[nodiscard]] bool isVoid() const { return scalar == Scalar::Void; }
  [[nodiscard]] bool isBool() const { return scalar == Scalar::Bool; }
  [[nodiscard]] bool isInteger() const { return scalar >= Scalar::I8 && scalar <= Scalar::I64; }
  [[nodiscard]] bool isFloat() const { return scalar >= Scalar::F32; }
  [[nodiscard]] uint32_t bytes() const;

  auto operator<=>(const Type&) const = default;
};

enum class Op : uint8_t {
#define SMELT_OPERATION(enumerator, name, shape) enumerator,
#include "compiler/shader/operations.def"
};

/// What an operation's operands and result have in common.
enum class Shape : uint8_t {
  Source,
  IntegerBinary,
  Bitwise,
  WordUnary,
  IntegerTest,
  FloatUnary,
  FloatBinary,
  FloatTernary,
  FloatTest,
  Conversion,
  Select,
  Access,
  Other,
};

std::string_view nameOf(Op op);
Shape shapeOf(Op op);

enum class AtomicOperation : uint8_t {
  Exchange,
  Add,
  Sub,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  FAdd
};
enum class Space : uint8_t { Global, Shared, Local };
enum class Scope : uint8_t { Block, Device };

enum class Sharing : uint8_t {
  Ordinary,   ///< Sees other threads' writes once barriers or fences have ordered them.
  Invariant,  ///< Nothing writes there while the kernel runs.
  Volatile,   ///< Reaches memory each time.
  Coherent,   ///< Ordinary, and passes Apple's caches that other blocks do not see.
};

struct Instruction;
struct Function;
using Region = std::vector<Instruction*>;

struct Memory {
  Space space = Space::Global;
  Sharing sharing = Sharing::Ordinary;
  Scope scope = Scope::Device;         ///< Of an atomic operation or a fence.
  const Instruction* array = nullptr;  ///< The LocalArray, if the space is local.
};

struct Instruction {
  Op op = Op::Constant;
  Type type;  ///< Of the result; for a variable or an array, of what it holds.
  llvm::SmallVector<const Instruction*, 3> operands;
  uint64_t immediate = 0;
  Memory memory;
  Region body;       ///< Of a Loop, or of an If whose condition holds.
  Region otherwise;  ///< Of an If.
  const Function* callee = nullptr;
  std::string name;   ///< From the source, if it has one there; not unique.
  uint32_t line = 0;  ///< In the kernel's source file, or 0.

  /// The type of the value that an access moves.
  [[nodiscard]] Type accessedType() const { return op == Op::Store ? operands[1]->type : type; }
};

struct Function {
  std::string name;
  bool isKernel = false;
  Type result;
  Region parameters;
  Region arrays;
  Region body;

  /// The new instruction lives as long as the function, and is in no region yet.
  Instruction* create(Instruction instruction) {
    return &storage_.emplace_back(std::move(instruction));
  }

 private:
  std::deque<Instruction> storage_;
};

struct Module {
  std::deque<Function> functions;  ///< Each after those that it calls.
};

using Visitor = llvm::function_ref<void(const Instruction&)>;

/// Visits each instruction before those nested in it.
void walk(const Region& region, Visitor visit);

/// Walks the function's body, and that of each callee at its call.
void walkWithCallees(const Function& function, Visitor visit);

/// Whether `function`, or one that it calls, has an instruction that satisfies `predicate`.
bool anyInstruction(const Function& function,
                    llvm::function_ref<bool(const Instruction&)> predicate);

}  // namespace smelt::shader

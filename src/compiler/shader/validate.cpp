#include "compiler/shader/validate.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace smelt::shader {
namespace {

bool takes(const Instruction& instruction, size_t count, Type type, size_t first = 0) {
  return instruction.operands.size() == first + count &&
         llvm::all_of(llvm::drop_begin(instruction.operands, first),
                      [&](const Instruction* operand) { return operand->type == type; });
}

bool isWellTypedAccess(const Instruction& access) {
  const Memory& memory = access.memory;
  const Type type = access.accessedType();
  const size_t values = access.op == Op::CompareExchange ? 2 : size_t{access.op != Op::Load};
  return takes(access, values, type, 1) && !type.isBool() &&
         access.operands[0]->type.scalar ==
             (memory.space == Space::Global ? Scalar::I64 : Scalar::I32) &&
         (memory.space != Space::Local || memory.array->type == type);
}

bool isWellTyped(const Instruction& instruction) {
  const Type type = instruction.type;
  const Type first = instruction.operands.empty() ? Type() : instruction.operands[0]->type;
  switch (shapeOf(instruction.op)) {
    case Shape::Source:
      return instruction.operands.empty();
    case Shape::IntegerBinary:
      return type.isInteger() && takes(instruction, 2, type);
    case Shape::Bitwise:
      return !type.isFloat() && takes(instruction, 2, type);
    case Shape::WordUnary:
      return type.scalar == Scalar::I32 && takes(instruction, 1, type);
    case Shape::IntegerTest:
      return type.isBool() && first.isInteger() && takes(instruction, 2, first);
    case Shape::FloatUnary:
      return type.isFloat() && takes(instruction, 1, type);
    case Shape::FloatBinary:
      return type.isFloat() && takes(instruction, 2, type);
    case Shape::FloatTernary:
      return type.isFloat() && takes(instruction, 3, type);
    case Shape::FloatTest:
      return type.isBool() && first.isFloat() && takes(instruction, 2, first);
    case Shape::Conversion:
      return takes(instruction, 1, first) && first != type && !first.isBool() &&
             type.isBool() == (instruction.op == Op::IsNan);
    case Shape::Select:
      return first.isBool() && takes(instruction, 2, type, 1);
    case Shape::Access:
      return isWellTypedAccess(instruction);
    case Shape::Other:
      break;
  }
  if (instruction.op == Op::If) return takes(instruction, 1, {Scalar::Bool});
  if (instruction.op == Op::Read) return takes(instruction, 1, type);
  return instruction.op != Op::Assign || takes(instruction, 2, first);
}

class Validator {
 public:
  /// The first instruction that is wrong, if any.
  const Instruction* check(const Region& region, bool inLoop) {
    for (const Instruction* instruction : region) {
      const Op op = instruction->op;
      const bool leaves = op == Op::Break || op == Op::Return;
      const bool isMisplaced =
          leaves && (instruction != region.back() || inLoop != (op == Op::Break));
      if (isMisplaced || !isWellTyped(*instruction) || !seesOperands(*instruction))
        return instruction;
      for (const Region* inner : {&instruction->body, &instruction->otherwise}) {
        if (const Instruction* wrong = check(*inner, inLoop || op == Op::Loop)) return wrong;
      }
      visible_.insert(instruction);
    }
    for (const Instruction* instruction : region) visible_.erase(instruction);
    return nullptr;
  }

 private:
  [[nodiscard]] bool seesOperands(const Instruction& instruction) const {
    return llvm::all_of(instruction.operands, [&](const Instruction* operand) {
      return operand->op == Op::Constant || operand->op == Op::Parameter ||
             visible_.contains(operand);
    });
  }

  llvm::DenseSet<const Instruction*> visible_;
};

}  // namespace

llvm::Error validate(const Function& function) {
  const Instruction* wrong = Validator().check(function.body, false);
  if (wrong == nullptr) return llvm::Error::success();
  return llvm::createStringError("internal error: invalid '" + llvm::Twine(nameOf(wrong->op)) +
                                 "' in " + function.name + ", from line " +
                                 llvm::Twine(wrong->line));
}

}  // namespace smelt::shader

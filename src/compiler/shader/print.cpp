#include "compiler/shader/print.h"

#include <array>
#include <bit>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Format.h>

namespace smelt::shader {
namespace {

template <class Enum, size_t Count>
const char* pick(Enum value, const char* const (&names)[Count]) {
  return names[static_cast<size_t>(value)];
}

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Type type) {
  out << pick(type.scalar, {"void", "bool", "i8", "i16", "i32", "i64", "f32", "f64"});
  return type.lanes == 1 ? out : out << 'x' << unsigned{type.lanes};
}

class Printer {
 public:
  explicit Printer(llvm::raw_ostream& out) : out_(out) {}

  void printFunction(const Function& function) {
    out_ << (function.isKernel ? "kernel " : "function ") << function.name << " {\n";
    for (const Region* region : {&function.parameters, &function.arrays, &function.body}) {
      printRegion(*region, 1);
    }
    out_ << "}\n";
  }

 private:
  void printRegion(const Region& region, unsigned depth) {
    for (const Instruction* instruction : region) {
      out_.indent(2 * depth);
      printHead(*instruction);
      if (instruction->op == Op::If || instruction->op == Op::Loop)
        printBlock(instruction->body, depth);
      if (!instruction->otherwise.empty()) {
        out_ << " else";
        printBlock(instruction->otherwise, depth);
      }
      if (instruction->line != 0) out_ << "  // line " << instruction->line;
      out_ << '\n';
    }
  }

  void printBlock(const Region& region, unsigned depth) {
    out_ << " {\n";
    printRegion(region, depth + 1);
    out_.indent(2 * depth) << '}';
  }

  void printHead(const Instruction& instruction) {
    if (!instruction.type.isVoid())
      out_ << nameFor(instruction) << ": " << instruction.type << " = ";
    out_ << nameOf(instruction.op);
    printAttributes(instruction);
    const char* separator = " ";
    for (const Instruction* operand : instruction.operands) {
      out_ << std::exchange(separator, ", ");
      printOperand(*operand);
    }
  }

  void printAttributes(const Instruction& instruction) {
    const Op op = instruction.op;
    const Memory& memory = instruction.memory;
    if ((shapeOf(op) == Shape::Source && op != Op::ThreadRank) || op == Op::Extract) {
      out_ << ' ' << instruction.immediate;
    }
    if (op == Op::Atomic) {
      out_ << ' '
           << pick(instruction.immediate, {"exchange", "add", "sub", "and", "or", "xor", "smin",
                                           "smax", "umin", "umax", "fadd"});
    }
    if (shapeOf(op) == Shape::Access) {
      out_ << pick(memory.sharing, {"", " invariant", " volatile", " coherent"}) << ' '
           << (memory.array != nullptr ? nameFor(*memory.array)
                                       : pick(memory.space, {"global", "shared", "local"}));
    }
    if (op == Op::Fence) out_ << ' ' << pick(memory.scope, {"block", "device"});
    if (op == Op::Call) out_ << ' ' << instruction.callee->name;
  }

  void printOperand(const Instruction& operand) {
    if (operand.op != Op::Constant) {
      out_ << nameFor(operand);
    } else if (operand.type.isBool()) {
      out_ << (operand.immediate != 0 ? "true" : "false");
    } else if (operand.type.scalar == Scalar::F32) {
      out_ << llvm::format("%.9g", std::bit_cast<float>(static_cast<uint32_t>(operand.immediate)));
    } else if (operand.type.scalar == Scalar::F64) {
      out_ << llvm::format("%.17g", std::bit_cast<double>(operand.immediate));
    } else {
      out_ << operand.immediate;
    }
  }

  std::string nameFor(const Instruction& value) {
    std::string& name = names_[&value];
    if (name.empty()) {
      const unsigned repeat = uses_[value.name]++;
      name = "%" + value.name;
      if (value.name.empty() || repeat != 0)
        name += (value.name.empty() ? "" : "#") + std::to_string(repeat);
    }
    return name;
  }

  llvm::raw_ostream& out_;
  llvm::DenseMap<const Instruction*, std::string> names_;
  llvm::StringMap<unsigned> uses_;
};

}  // namespace

void print(const Function& function, llvm::raw_ostream& out) {
  Printer(out).printFunction(function);
}

}  // namespace smelt::shader

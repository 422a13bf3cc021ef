#include "compiler/emit/msl/emit.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/emit/msl/memory.h"
#include "compiler/emit/msl/names.h"

namespace smelt::msl {
namespace {

using shader::Instruction;
using shader::Op;
using shader::Region;
using shader::Shape;

constexpr const char* preamble = R"(#include <metal_stdlib>
using namespace metal;

#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
)";

/// What the kernel is given, and passes on to the functions that need it.
struct Input {
  Op reader;
  const char* type;
  const char* name;
  const char* attribute;
};

constexpr Input inputs[] = {
    {Op::Argument, "constant uint*", "arguments", "buffer(0)"},
    {Op::ThreadRank, "uint", "thread_rank", "thread_index_in_threadgroup"},
    {Op::WorkgroupIndex, "uint3", "workgroup", "threadgroup_position_in_grid"},
};

/// In the order of image::PipelineConstant.
constexpr const char* pipelineConstants[] = {"block_dim_x", "block_dim_y", "block_dim_z",
                                             "threads_per_block", "shared_bytes"};

/// A function that has been printed.
struct Callee {
  std::string name;
  llvm::SmallVector<const Input*> inputs;
};

struct Shader {
  Declarations declarations;
  std::string functions;
  Names functionNames{"f"};
  llvm::DenseMap<const shader::Function*, Callee> callees;
};

/// Whether the value may be computed where it is used. A product may not, or it could be fused.
bool mayMove(const Instruction& value) {
  const Shape shape = shapeOf(value.op);
  return value.op != Op::FMul && shape != Shape::Access &&
         (shape != Shape::Other || value.op == Op::Extract || value.op == Op::Compose);
}

class FunctionPrinter {
 public:
  FunctionPrinter(const shader::Function& function, Shader& shader)
      : function_(function), shader_(shader) {}

  Callee print() {
    Callee callee = {.name = function_.isKernel ? image::mslEntryPoint
                                                : shader_.functionNames.make(function_.name)};
    for (const Input& input : inputs) {
      if (anyInstruction(function_,
                         [&](const Instruction& each) { return each.op == input.reader; }))
        callee.inputs.push_back(&input);
    }
    printSignature(callee);
    for (const Instruction* array : function_.arrays) {
      line(declare(*array) + "[" + std::to_string(array->immediate) + "]" +
           (array->operands.empty() ? ";" : " = {};"));
    }
    findUses(function_.body);
    printRegion(function_.body);
    // Never reached, which Apple's compiler cannot know.
    if (!function_.result.isVoid() && function_.body.back()->op != Op::Return)
      line("return " + literal(function_.result, 0).text + ";");
    shader_.functions += "\n" + text_ + "}\n";
    return callee;
  }

 private:
  struct Uses {
    unsigned count = 0;
    const Region* region = nullptr;  ///< Of the last.
  };

  void printSignature(const Callee& callee) {
    llvm::SmallVector<std::string> parameters;
    for (const Input* input : callee.inputs) {
      parameters.push_back(std::string(input->type) + " " + input->name);
      if (function_.isKernel) parameters.back() += std::string(" [[") + input->attribute + "]]";
    }
    for (const Instruction* parameter : function_.parameters)
      parameters.push_back(declare(*parameter));
    if (function_.isKernel) {
      parameters.emplace_back("threadgroup uint4* shared [[threadgroup(0)]]");
      text_ = "kernel void " + callee.name + "(\n    " + llvm::join(parameters, ",\n    ");
    } else {
      text_ = "static __attribute__((noinline)) " + typeName(function_.result) + " " + callee.name +
              "(" + llvm::join(parameters, ", ");
    }
    text_ += ") {\n";
  }

  void findUses(const Region& region) {
    for (const Instruction* instruction : region) {
      for (const Instruction* operand : instruction->operands) {
        Uses& uses = uses_[operand];
        uses = {.count = uses.count + 1, .region = &region};
      }
      findUses(instruction->body);
      findUses(instruction->otherwise);
    }
  }

  void printRegion(const Region& region) {
    for (const Instruction* instruction : region) {
      if (!printStatement(*instruction)) printValue(*instruction, region);
    }
  }

  void printBlock(const std::string& head, const Region& region) {
    line(head + " {");
    ++depth_;
    printRegion(region);
    --depth_;
  }

  void printIf(const Instruction& choice) {
    const Expression condition = valueOf(choice.operands[0]);
    if (choice.body.empty()) {
      printBlock("if (!" + condition.operand() + ")", choice.otherwise);
    } else {
      printBlock("if (" + condition.text + ")", choice.body);
      if (!choice.otherwise.empty()) printBlock("} else", choice.otherwise);
    }
    line("}");
  }

  bool printStatement(const Instruction& statement) {
    const auto operand = [&](size_t index) { return valueOf(statement.operands[index]).text; };
    switch (statement.op) {
      case Op::Variable:
      case Op::LoopVariable:
        line(declare(statement) + " = " +
             (statement.operands.empty() ? literal(statement.type, 0).text : operand(0)) + ";");
        return true;
      case Op::Assign:
        line(operand(0) + " = " + operand(1) + ";");
        return true;
      case Op::If:
        printIf(statement);
        return true;
      case Op::Loop:
        printBlock("for (;;)", statement.body);
        line("}");
        return true;
      case Op::Break:
        line("break;");
        return true;
      case Op::Return:
        line(statement.operands.empty() ? "return;" : "return " + operand(0) + ";");
        return true;
      default:
        return false;
    }
  }

  /// A short expression with one use nearby is printed there; any other gets a name.
  void printValue(const Instruction& value, const Region& region) {
    constexpr size_t longestInPlace = 48;
    Expression expression = compute(value);
    const Uses uses = uses_.lookup(&value);
    const bool isAName = shapeOf(value.op) == Shape::Source && value.op != Op::Argument;
    if (isAName || (mayMove(value) && uses.count == 1 && uses.region == &region &&
                    expression.text.size() <= longestInPlace)) {
      values_[&value] = std::move(expression);
    } else if (uses.count != 0) {
      line("const " + declare(value) + " = " + expression.text + ";", value.line);
    } else if (!mayMove(value)) {
      line((value.type.isVoid() ? expression.text : "(void)" + expression.operand()) + ";",
           value.line);
    }
  }

  Expression compute(const Instruction& value) {
    const auto operands = llvm::map_to_vector<3>(
        value.operands, [&](const Instruction* operand) { return valueOf(operand); });
    if (value.memory.space == shader::Space::Local) {
      const std::string element = valueOf(value.memory.array).text + "[" + operands[0].text + "]";
      return {value.op == Op::Load ? element : element + " = " + operands[1].text};
    }
    if (shapeOf(value.op) == Shape::Access) return access(value, operands, shader_.declarations);
    switch (value.op) {
      case Op::ThreadRank:
        return {"thread_rank"};
      case Op::WorkgroupIndex:
        return {std::string("workgroup.") + "xyz"[value.immediate]};
      case Op::PipelineConstant:
        return pipelineConstant(value.immediate);
      case Op::Argument:
        return argument(value);
      case Op::Read:
        return operands[0];
      case Op::Barrier:
      case Op::WarpBarrier:
      case Op::Fence:
        return barrier(value);
      case Op::Shuffle:
        return call("simd_shuffle", {operands[0], call("ushort", operands[1])});
      case Op::WarpOr:
        return call("simd_or", operands);
      case Op::Call:
        return callFunction(*value.callee, operands);
      default:
        return arithmetic(value, operands);
    }
  }

  Expression pipelineConstant(uint64_t number) {
    const std::string name = pipelineConstants[number];
    shader_.declarations.insert("constant uint " + name + " [[function_constant(" +
                                std::to_string(number) + ")]];");
    return {name};
  }

  Expression callFunction(const shader::Function& function, llvm::ArrayRef<Expression> operands) {
    if (!shader_.callees.contains(&function)) {
      Callee printed = FunctionPrinter(function, shader_).print();
      shader_.callees[&function] = std::move(printed);
    }
    const Callee& callee = shader_.callees[&function];
    auto arguments = llvm::map_to_vector(callee.inputs,
                                         [](const Input* each) { return Expression{each->name}; });
    llvm::append_range(arguments, operands);
    return call(callee.name, arguments);
  }

  /// Names the value, and returns its type and name.
  std::string declare(const Instruction& value) {
    const std::string name = names_.make(value.name);
    values_[&value] = {name};
    return typeName(value.type) + " " + name;
  }

  [[nodiscard]] Expression valueOf(const Instruction* value) const {
    return value->op == Op::Constant ? literal(value->type, value->immediate) : values_.at(value);
  }

  void line(const std::string& text, uint32_t sourceLine = 0) {
    text_.append(2 * depth_, ' ').append(text);
    if (sourceLine != 0 && sourceLine != std::exchange(sourceLine_, sourceLine))
      text_ += "  // line " + std::to_string(sourceLine);
    text_ += '\n';
  }

  const shader::Function& function_;
  Shader& shader_;
  Names names_{"v"};
  llvm::DenseMap<const Instruction*, Uses> uses_;
  llvm::DenseMap<const Instruction*, Expression> values_;
  std::string text_;
  size_t depth_ = 1;
  uint32_t sourceLine_ = 0;
};

}  // namespace

void emit(const shader::Function& kernel, image::Code& code) {
  Shader shader;
  FunctionPrinter(kernel, shader).print();
  std::string text = "// " + llvm::demangle(kernel.name) + "\n" + preamble + "\n";
  for (const std::string& declaration : shader.declarations) text += declaration + "\n";
  text += shader.functions;
  const auto bytes = std::as_bytes(std::span(text));
  code.format = image::CodeFormat::Msl;
  code.features = 0;  // Every Apple GPU has what the Metal target assumes.
  code.bytes.assign(bytes.begin(), bytes.end());
}

}  // namespace smelt::msl

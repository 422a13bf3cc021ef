#include "compiler/emit/msl/syntax.h"

#include <bit>
#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace smelt::msl {
namespace {

using shader::Instruction;
using shader::Op;
using shader::Scalar;
using shader::Type;

enum class Signs : uint8_t { Ignored, Operands, OperandsAndResult };

/// An operator, or a function if it begins with a letter.
struct Spelling {
  Op op;
  const char* text;
  Signs signs = Signs::Ignored;
};

constexpr Spelling spellings[] = {
    {Op::Add, "+"},
    {Op::Sub, "-"},
    {Op::Mul, "*"},
    {Op::UDiv, "/"},
    {Op::SDiv, "/", Signs::OperandsAndResult},
    {Op::URem, "%"},
    {Op::Shl, "<<"},
    {Op::LShr, ">>"},
    {Op::AShr, ">>", Signs::OperandsAndResult},
    {Op::UMin, "min"},
    {Op::UMax, "max"},
    {Op::SMin, "min", Signs::OperandsAndResult},
    {Op::SMax, "max", Signs::OperandsAndResult},
    {Op::And, "&"},
    {Op::Or, "|"},
    {Op::Xor, "^"},
    {Op::LeadingZeros, "clz"},
    {Op::TrailingZeros, "ctz"},
    {Op::CountOnes, "popcount"},
    {Op::ReverseBits, "reverse_bits"},
    {Op::Equal, "=="},
    {Op::NotEqual, "!="},
    {Op::ULess, "<"},
    {Op::ULessEqual, "<="},
    {Op::SLess, "<", Signs::Operands},
    {Op::SLessEqual, "<=", Signs::Operands},
    {Op::FAdd, "+"},
    {Op::FSub, "-"},
    {Op::FMul, "*"},
    {Op::FDiv, "/"},
    {Op::Sqrt, "precise::sqrt"},
    {Op::FMin, "fmin"},
    {Op::FMax, "fmax"},
    {Op::FNeg, "-"},
    {Op::FAbs, "fabs"},
    {Op::Floor, "floor"},
    {Op::Ceil, "ceil"},
    {Op::Trunc, "trunc"},
    {Op::Rint, "rint"},
    {Op::Fma, "fma"},
    {Op::MultiplyAdd, "fma"},
    {Op::Rsqrt, "fast::rsqrt"},
    {Op::Exp2, "fast::exp2"},
    {Op::Log2, "fast::log2"},
    {Op::Sin, "fast::sin"},
    {Op::Cos, "fast::cos"},
    {Op::FEqual, "=="},
    {Op::FNotEqual, "!="},
    {Op::FLess, "<"},
    {Op::FLessEqual, "<="},
    {Op::IsNan, "isnan"},
};

std::string signedName(Type type) { return typeName(type).substr(1); }

Expression withSign(const Instruction& value, const Expression& expression) {
  if (value.op == Op::Constant && value.type.scalar == Scalar::I32 &&
      value.immediate != uint64_t{1} << 31) {
    const auto number = static_cast<int32_t>(value.immediate);
    return {std::to_string(number), number < 0};
  }
  return call(signedName(value.type), expression);
}

Expression spell(const std::string& text, llvm::ArrayRef<Expression> operands) {
  if (llvm::isAlpha(text.front())) return call(text, operands);
  if (operands.size() == 1) return {text + operands[0].operand(), true};
  return {operands[0].operand() + " " + text + " " + operands[1].operand(), true};
}

Expression logic(const Instruction& instruction, llvm::ArrayRef<Expression> operands) {
  if (instruction.op != Op::Xor) return spell(instruction.op == Op::And ? "&&" : "||", operands);
  return operands[1].text == "true" ? spell("!", operands[0]) : spell("!=", operands);
}

Expression convert(const Instruction& conversion, const Expression& value) {
  const std::string result = typeName(conversion.type);
  switch (conversion.op) {
    case Op::Bitcast:
      return bitcast(conversion.type, value);
    case Op::SignExtend:
    case Op::SignedToFloat:
      return call(result, withSign(*conversion.operands[0], value));
    case Op::FloatToSigned:
      return call(result, call(signedName(conversion.type), value));
    default:
      return call(result, value);
  }
}

Expression lookUp(const Instruction& instruction, llvm::ArrayRef<Expression> operands) {
  const Spelling& spelling =
      *llvm::find_if(spellings, [&](const Spelling& each) { return each.op == instruction.op; });
  if (spelling.signs == Signs::Ignored) return spell(spelling.text, operands);
  llvm::SmallVector<Expression, 2> withSigns;
  for (const auto& [value, expression] : llvm::zip(instruction.operands, operands)) {
    withSigns.push_back(withSign(*value, expression));
  }
  const Expression result = spell(spelling.text, withSigns);
  return spelling.signs == Signs::Operands ? result : call(typeName(instruction.type), result);
}

Expression floatLiteral(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  if (!std::isnormal(value) && bits != 0)
    return bitcast({Scalar::F32}, literal({Scalar::I32}, bits));
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.9g", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return {text + "f", value < 0};
}

}  // namespace

std::string typeName(Type type) {
  constexpr const char* names[] = {"void", "bool", "uchar", "ushort", "uint", "ulong", "float"};
  assert(type.scalar != Scalar::F64 && "lowerDoubles leaves none");
  const std::string name = names[static_cast<size_t>(type.scalar)];
  return type.lanes == 1 ? name : name + std::to_string(type.lanes);
}

Expression literal(Type type, uint64_t bits) {
  if (type.lanes != 1) return call(typeName(type), literal({type.scalar}, bits));
  if (type.isBool()) return {bits != 0 ? "true" : "false"};
  if (type.isFloat()) return floatLiteral(bits);
  constexpr uint64_t largestDecimal = 65535;
  const std::string digits =
      bits <= largestDecimal ? std::to_string(bits) : "0x" + llvm::utohexstr(bits, true);
  if (type.bytes() < sizeof(uint32_t)) return call(typeName(type), Expression{digits});
  return {digits + (type.scalar == Scalar::I64 ? "ul" : "u")};
}

Expression call(const std::string& function, llvm::ArrayRef<Expression> arguments) {
  const auto texts = llvm::map_range(arguments, [](const Expression& each) { return each.text; });
  return {function + "(" + llvm::join(llvm::to_vector(texts), ", ") + ")"};
}

Expression bitcast(Type type, const Expression& value) {
  return call("as_type<" + typeName(type) + ">", value);
}

Expression arithmetic(const Instruction& instruction, llvm::ArrayRef<Expression> operands) {
  const Op op = instruction.op;
  if (op == Op::Select) {
    return {operands[0].operand() + " ? " + operands[1].operand() + " : " + operands[2].operand(),
            true};
  }
  if (op == Op::Extract) return {operands[0].operand() + "." + "xyzw"[instruction.immediate]};
  if (op == Op::Compose) return call(typeName(instruction.type), operands);
  if (op == Op::FDiv && instruction.immediate != 0) return call("fast::divide", operands);
  if (op == Op::Sqrt && instruction.immediate != 0) return call("fast::sqrt", operands);
  if (shapeOf(op) == shader::Shape::Bitwise && instruction.type.isBool())
    return logic(instruction, operands);
  if (shapeOf(op) == shader::Shape::Conversion && op != Op::IsNan)
    return convert(instruction, operands[0]);
  return lookUp(instruction, operands);
}

}  // namespace smelt::msl

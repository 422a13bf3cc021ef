// Moves, comparisons, selections and conversions.
#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

using Test = llvm::CmpInst;

struct Comparison {
  StringRef name;
  Test::Predicate real;
  Test::Predicate integer = Test::BAD_ICMP_PREDICATE;  ///< For an unsigned type.
};

constexpr Comparison comparisons[] = {
    {"eq", Test::FCMP_OEQ, Test::ICMP_EQ},
    {"ne", Test::FCMP_ONE, Test::ICMP_NE},
    {"lt", Test::FCMP_OLT, Test::ICMP_ULT},
    {"le", Test::FCMP_OLE, Test::ICMP_ULE},
    {"gt", Test::FCMP_OGT, Test::ICMP_UGT},
    {"ge", Test::FCMP_OGE, Test::ICMP_UGE},
    {"lo", Test::FCMP_OLT, Test::ICMP_ULT},
    {"ls", Test::FCMP_OLE, Test::ICMP_ULE},
    {"hi", Test::FCMP_OGT, Test::ICMP_UGT},
    {"hs", Test::FCMP_OGE, Test::ICMP_UGE},
    {"equ", Test::FCMP_UEQ},
    {"neu", Test::FCMP_UNE},
    {"ltu", Test::FCMP_ULT},
    {"leu", Test::FCMP_ULE},
    {"gtu", Test::FCMP_UGT},
    {"geu", Test::FCMP_UGE},
    {"num", Test::FCMP_ORD},
    {"nan", Test::FCMP_UNO},
};

Value* flushedInput(Operation& op, size_t index, Type type, bool flushes) {
  Value* value = op.in(index, type);
  return flushes ? flushSubnormal(op.builder(), value) : value;
}

Value* compare(Operation& op, Type type) {
  const auto* found =
      llvm::find_if(comparisons, [&](const Comparison& each) { return op.has(each.name); });
  if (found == std::end(comparisons) || type.lanes != 1 ||
      (!type.isReal() && found->integer == Test::BAD_ICMP_PREDICATE)) {
    op.fail();
    return op.builder().getFalse();
  }
  Test::Predicate predicate = type.isReal() ? found->real : found->integer;
  if (type.isSigned()) predicate = llvm::ICmpInst::getSignedPredicate(predicate);
  const bool flushes = op.has("ftz");
  Value* left = flushedInput(op, 1, type, flushes);
  return op.builder().CreateCmp(predicate, left, flushedInput(op, 2, type, flushes));
}

/// Joins a comparison with the last operand, if the instruction has a logical operation.
Value* combine(Operation& op, StringRef logic, Value* test) {
  if (logic.empty()) return test;
  Value* other = op.in(3, predicateType);
  if (logic == "and") return op.builder().CreateAnd(test, other);
  return logic == "or" ? op.builder().CreateOr(test, other) : op.builder().CreateXor(test, other);
}

void setPredicate(Operation& op) {
  Value* test = compare(op, op.type());
  const StringRef logic = op.oneOf({"and", "or", "xor"});
  Value* opposite = combine(op, logic, op.builder().CreateNot(test));
  op.outWithPredicate(combine(op, logic, test), predicateType, opposite);
}

void setNumber(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* test = compare(op, op.type(1));
  test = combine(op, op.oneOf({"and", "or", "xor"}), test);
  llvm::Type* result = op.type().in(builder.getContext());
  Value* yes = op.type().isReal() ? llvm::ConstantFP::get(result, 1)
                                  : llvm::Constant::getAllOnesValue(result);
  op.out(builder.CreateSelect(test, yes, llvm::Constant::getNullValue(result)));
}

void select(Operation& op, Value* condition) {
  Value* first = op.in(1);
  op.out(op.builder().CreateSelect(condition, first, op.in(2)));
}

void selectByPredicate(Operation& op) { select(op, op.in(3, predicateType)); }

void selectBySign(Operation& op) {
  Value* sign = flushedInput(op, 3, op.type(1), op.has("ftz"));
  select(op, op.builder().CreateCmp(op.type(1).isReal() ? Test::FCMP_OGE : Test::ICMP_SGE, sign,
                                    llvm::Constant::getNullValue(sign->getType())));
}

Value* roundToWhole(Operation& op, Value* value) {
  constexpr std::pair<StringRef, intrinsic::ID> modes[] = {{"rni", intrinsic::rint},
                                                           {"rzi", intrinsic::trunc},
                                                           {"rmi", intrinsic::floor},
                                                           {"rpi", intrinsic::ceil}};
  for (const auto& [mode, rounding] : modes) {
    if (op.has(mode)) return op.builder().CreateUnaryIntrinsic(rounding, value);
  }
  return value;
}

Value* realToInteger(Operation& op, Value* value, Type to, Type from) {
  IRBuilder<>& builder = op.builder();
  op.has("sat");  // It always does.
  if (from.bits == 16) value = builder.CreateFPExt(value, builder.getFloatTy());
  Value* result = builder.CreateIntrinsic(
      builder.getIntNTy(to.bits), to.isSigned() ? intrinsic::fptosi_sat : intrinsic::fptoui_sat,
      roundToWhole(op, value));
  if (from.bits != 64 && to.bits != 64) return result;
  return builder.CreateSelect(builder.CreateFCmpUNO(value, value),
                              builder.getInt(llvm::APInt::getSignMask(to.bits)), result);
}

/// How the library's conversions name a type.
std::string libraryName(Type type) {
  if (type.isReal()) return type.bits == 64 ? "double" : "float";
  return std::string(type.isSigned() ? "" : "u") + (type.bits == 64 ? "ll" : "int");
}

Value* narrowTo16Bits(IRBuilder<>& builder, Value* value, llvm::Type* type, StringRef rounding) {
  if (rounding == "rn") return builder.CreateFPTrunc(value, type);
  const StringRef directed = rounding == "rd" ? "round.downward" : "round.upward";
  llvm::LLVMContext& context = builder.getContext();
  Value* mode = llvm::MetadataAsValue::get(
      context, llvm::MDString::get(context, rounding == "rz" ? "round.towardzero" : directed));
  return builder.CreateIntrinsic(type, intrinsic::fptrunc_round, {value, mode});
}

Value* toReal(Operation& op, Value* value, Type to, Type from, StringRef rounding) {
  IRBuilder<>& builder = op.builder();
  llvm::Type* result = to.in(builder.getContext());
  const auto convert = [&](llvm::Type* type) {
    if (from.isReal()) return builder.CreateFPCast(value, type);
    return from.isSigned() ? builder.CreateSIToFP(value, type) : builder.CreateUIToFP(value, type);
  };
  if (from.isReal() && result == value->getType()) return roundToWhole(op, value);
  if (to.bits == 16) {
    // Exact, but for an integer that is too large for a half anyway.
    if (to.kind == Type::Kind::BrainFloat && !from.isReal() && from.bits == 64) op.fail();
    const bool fitsFloat = from.bits == 16 || (from.isReal() && from.bits == 32);
    return narrowTo16Bits(builder,
                          convert(fitsFloat ? builder.getFloatTy() : builder.getDoubleTy()), result,
                          rounding);
  }
  if (rounding == "rn" || from.bits < to.bits) return convert(result);
  return lower::callLibrary(
      builder, "__" + libraryName(from) + "2" + libraryName(to) + "_" + rounding, result, value);
}

void convertToReal(Operation& op, Type to, Type from) {
  IRBuilder<>& builder = op.builder();
  const bool flushes = op.has("ftz");
  const bool saturates = op.has("sat");
  StringRef rounding = takeRounding(op);
  if (rounding.empty()) rounding = "rn";
  const auto convert = [&](size_t index) {
    Value* result =
        toReal(op, flushedInput(op, index, from, flushes), to.withBits(to.bits), from, rounding);
    if (flushes) result = flushSubnormal(builder, result);
    return saturates ? clampToUnit(builder, result) : result;
  };
  if (to.lanes == 1) return op.out(convert(1));
  op.out(lower::joinBits(builder, {convert(2), convert(1)}, to.in(builder.getContext())));
}

void convert(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const Type to = op.type(0);
  const Type from = op.type(1);
  if (from.lanes != 1) return op.fail();
  if (to.isReal()) return convertToReal(op, to, from);
  if (from.isReal())
    return op.out(realToInteger(op, flushedInput(op, 1, from, op.has("ftz")), to, from));
  Value* value = op.in(1, from);
  if (op.has("sat")) {
    llvm::Type* wide = builder.getIntNTy(2 * std::max(from.bits, to.bits));
    value = clampToRange(builder, builder.CreateIntCast(value, wide, from.isSigned()), to);
  }
  op.out(builder.CreateIntCast(value, builder.getIntNTy(to.bits), from.isSigned()));
}

void move(Operation& op) { op.out(op.in(1)); }

constexpr Translation family[] = {
    {"mov", move},          {"setp", setPredicate}, {"set", setNumber}, {"selp", selectByPredicate},
    {"slct", selectBySign}, {"cvt", convert},
};

}  // namespace

bool translateData(Operation& operation) { return translateWith(family, operation); }

}  // namespace smelt::ptx

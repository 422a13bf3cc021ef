#include "compiler/ptx/operation.h"

#include <llvm/ADT/StringExtras.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {

using llvm::StringRef;
using llvm::Value;

namespace {

/// The type of each part of `vector`, which together hold a `whole`.
Type partOf(Operation& operation, const Operand& vector, Type whole) {
  const unsigned bits = whole.bits * whole.lanes;
  const size_t count = vector.parts.size();
  if (bits % count != 0) operation.fail("has a vector whose parts cannot be of one size");
  return {.bits = std::max<unsigned>(bits / count, 1)};
}

}  // namespace

std::optional<Type> Type::named(StringRef modifier) {
  if (modifier == "pred") return predicateType;
  constexpr std::pair<StringRef, Kind> prefixes[] = {{"bf", Kind::BrainFloat},
                                                     {"b", Kind::Bits},
                                                     {"u", Kind::Unsigned},
                                                     {"s", Kind::Signed},
                                                     {"f", Kind::Float}};
  for (const auto& [prefix, kind] : prefixes) {
    if (!modifier.consume_front(prefix)) continue;
    Type type = {.kind = kind};
    if (type.isReal() && modifier.consume_back("x2")) type.lanes = 2;
    if (modifier.getAsInteger(10, type.bits) || !llvm::isPowerOf2_32(type.bits)) break;
    if (kind == Kind::BrainFloat && type.bits != 16) break;
    if (type.bits >= (type.isReal() ? 16 : 8) && type.bits <= (type.isReal() ? 64 : 128))
      return type;
    break;
  }
  return std::nullopt;
}

llvm::Type* Type::in(llvm::LLVMContext& context) const {
  if (!isReal()) return llvm::IntegerType::get(context, bits);
  llvm::Type* lane = llvm::Type::getDoubleTy(context);
  if (bits == 32) lane = llvm::Type::getFloatTy(context);
  if (bits == 16) lane = llvm::Type::getHalfTy(context);
  if (kind == Kind::BrainFloat) lane = llvm::Type::getBFloatTy(context);
  return lanes == 1 ? lane : llvm::FixedVectorType::get(lane, lanes);
}

Operation::Operation(const Statement& statement, Registers& registers, llvm::IRBuilder<>& builder)
    : statement_(statement), registers_(registers), builder_(builder) {
  for (const std::string& modifier : statement.modifiers) {
    if (const std::optional<Type> type = Type::named(modifier)) {
      types_.push_back(*type);
    } else {
      modifiers_.push_back(modifier);
    }
  }
}

const Operand& Operation::operand(size_t index) {
  static const Operand missing;
  if (index < operandCount()) return statement_.operands[index];
  fail("lacks an operand");
  return missing;
}

Type Operation::type(size_t index) {
  if (index < types_.size()) return types_[index];
  fail("lacks a type that is supported");
  return wordType;
}

bool Operation::has(StringRef modifier) {
  const auto* found = llvm::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

StringRef Operation::oneOf(llvm::ArrayRef<StringRef> modifiers) {
  const auto* found = llvm::find_if(modifiers, [&](StringRef each) { return has(each); });
  return found != modifiers.end() ? *found : "";
}

void Operation::ignore(llvm::ArrayRef<StringRef> prefixes) {
  llvm::erase_if(modifiers_, [&](StringRef modifier) {
    return llvm::any_of(prefixes, [&](StringRef each) { return modifier.starts_with(each); });
  });
}

llvm::AllocaInst* Operation::find(const Operand& operand) {
  if (operand.kind == Operand::Kind::Argument && operand.number < registers_.arguments.size())
    return registers_.arguments[operand.number];
  for (const auto& scope : llvm::reverse(registers_.scopes)) {
    if (llvm::AllocaInst* found = scope.lookup(operand.name)) return found;
  }
  return nullptr;
}

Value* Operation::readInteger(const Operand& source, Type type) {
  llvm::Type* bits = builder_.getIntNTy(type.bits * type.lanes);
  if (source.kind == Operand::Kind::Integer)
    return builder_.CreateSExtOrTrunc(builder_.getInt64(source.number), bits);
  if (source.kind == Operand::Kind::Vector) {
    const Type part = partOf(*this, source, type);
    const auto pieces =
        llvm::map_to_vector(source.parts, [&](const Operand& each) { return read(each, part); });
    return lower::joinBits(builder_, pieces, bits);
  }
  llvm::AllocaInst* slot = find(source);
  Value* value = slot != nullptr ? builder_.CreateLoad(slot->getAllocatedType(), slot)
                                 : readSpecialRegister(builder_, source);
  if (value == nullptr) {
    fail(source.name.empty() ? "has an operand of the wrong kind"
                             : "reads '" + source.name + "', which is no register that is known");
    return llvm::PoisonValue::get(bits);
  }
  value = builder_.CreateIntCast(value, bits, type.isSigned());
  return source.isNegated ? builder_.CreateNot(value) : value;
}

Value* Operation::read(const Operand& source, Type type) {
  if (!source.selector.empty() && find(source) != nullptr) fail();
  llvm::Type* result = type.in(builder_.getContext());
  if (source.kind == Operand::Kind::Real) {
    const Type real = type.isReal() ? type : Type{Type::Kind::Float, type.bits};
    if (real.bits < 16 || real.bits > 64) return read({}, type);
    return lower::reinterpret(
        builder_, llvm::ConstantFP::get(real.in(builder_.getContext()), source.real), result);
  }
  if (source.kind == Operand::Kind::Integer && type.isReal())
    return llvm::ConstantFP::get(result, static_cast<double>(static_cast<int64_t>(source.number)));
  return builder_.CreateBitCast(readInteger(source, type), result);
}

void Operation::write(const Operand& target, Value* value, Type type) {
  if (target.kind == Operand::Kind::Sink) return;
  if (target.kind == Operand::Kind::Vector) {
    Value* whole = lower::asInteger(builder_, value);
    const Type part = partOf(*this, target, type);
    for (const auto& [index, each] : llvm::enumerate(target.parts)) {
      write(each,
            lower::extractBits(builder_, whole, index * part.bits, builder_.getIntNTy(part.bits)),
            part);
    }
    return;
  }
  llvm::AllocaInst* slot = find(target);
  if (slot == nullptr || !target.selector.empty()) return fail("has no register for its result");
  builder_.CreateStore(builder_.CreateIntCast(lower::asInteger(builder_, value),
                                              slot->getAllocatedType(), type.isSigned()),
                       slot);
}

void Operation::outWithPredicate(Value* value, Type type, Value* predicate) {
  const Operand& target = operand(0);
  if (target.kind != Operand::Kind::Pair) return write(target, value, type);
  write(target.parts[0], value, type);
  write(target.parts[1], predicate, predicateType);
}

Value* Operation::carry() { return builder_.CreateLoad(builder_.getInt1Ty(), registers_.carry); }

void Operation::setCarry(Value* bit) { builder_.CreateStore(bit, registers_.carry); }

void Operation::fail(const llvm::Twine& reason) {
  if (reason_.empty()) reason_ = reason.str();
}

std::string Operation::problem() {
  if (!modifiers_.empty()) fail("is not supported with ." + modifiers_.front());
  if (reason_.empty()) return "";
  std::string spelling = statement_.name;
  for (const std::string& modifier : statement_.modifiers) spelling += "." + modifier;
  return "'" + spelling + "' " + reason_;
}

}  // namespace smelt::ptx

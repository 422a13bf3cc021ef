// The places that expressions name: reading them, writing them, and their addresses.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Whether it may lie in memory that the GPU writes too.
bool mayBeShared(const Expr* lvalue) {
  const Expr* expression = bare(lvalue);
  if (const auto* member = dyn_cast<MemberExpr>(expression)) {
    const Expr* base = member->getBase();
    if (!member->isArrow()) return mayBeShared(base);
    return !isObject(pointee(base->getType())) && !isa<CXXThisExpr>(bare(base));
  }
  if (const VarDecl* variable = isa<DeclRefExpr>(expression) ? variableIn(expression) : nullptr) {
    return isOnDevice(*variable) ||
           (variable->getType()->isReferenceType() && !isObject(variable->getType()));
  }
  const std::optional<Call> call = asCall(*expression);
  return expression->isLValue() && (!call || isUsers(*call->callee));
}

}  // namespace

Code Writer::variable(const VarDecl& variable) {
  const QualType type = variable.getType().getNonReferenceType();
  if (type->isArrayType()) return variableAddress(variable);
  if (variable.hasLocalStorage()) {
    if (expansion_ && !macroDeclares(variable)) refuse("has a macro that uses a local variable");
    if (!names_.contains(&variable)) {
      refuse("uses " + nameOf(variable) + " before it is initialised");
    }
    if (isHeldAsInt(variable)) module_.mark(Mark::Unsigned, variable);
    const Code name = {names_.at(&variable)};
    return passingOf(variable) == Passing::Pointer ? dereference(name, type) : name;
  }
  const bool indirect =
      isOnDevice(variable) || module_.whyCxx(variable) || module_.has(Mark::Pinned, variable);
  return indirect && !isObject(type) ? dereference(variableAddress(variable), type)
                                     : variableAddress(variable, false);
}

Code Writer::variableAddress(const VarDecl& variable, bool pins) {
  const QualType type = variable.getType().getNonReferenceType();
  pins = pins && !type->isArrayType();
  if (isOnDevice(variable)) {
    const auto symbol = module_.symbols.find(module_.catalog.keyOf(variable));
    if (!variable.hasAttr<HIPManagedAttr>() || symbol == module_.symbols.end() ||
        symbol->second.type != module_.spellNested(innermost(type))) {
      refuse("uses the device variable " + nameOf(variable) + " on the host");
    }
    return {"Symbols." + symbol->second.name + ".managed"};
  }
  if (pins) module_.mark(Mark::Pinned, variable);
  if (isHeldAsInt(variable)) module_.mark(Mark::Unsigned, variable);
  if (!variable.hasLocalStorage()) {
    if (const Reason* reason = module_.whyCxx(variable)) {
      if (!module_.isExact(type) || Bridge::obstacle(variable)) {
        refuse("uses " + nameOf(variable) + ", which " + reason->what);
      }
      module_.spell(type);
    }
    return {unhidden(module_.require(variable))};
  }
  if (!names_.contains(&variable)) refuse("uses " + nameOf(variable) + " before it is initialised");
  if (expansion_ && !macroDeclares(variable)) refuse("has a macro that uses a local variable");
  const bool isPointer = !pins || passingOf(variable) == Passing::Pointer;
  return {(isPointer ? "" : "$") + names_.at(&variable)};
}

Code Writer::dereference(const Code& pointer, QualType type) {
  if (isObject(type)) return {pointer.receiver()};
  if (type->isArrayType()) return pointer;
  const std::string spelled = module_.spell(type);
  if (module_.aliases().covers(type)) return subscripted(pointer, literal("0"), type, true);
  return {.text = pointer.receiver() + ".pointee", .optional = spelled.ends_with('!')};
}

/// `*(p + a + b)` is `p[a + b]`.
Code Writer::pointedAt(const Expr* pointer, QualType type) {
  std::vector<const BinaryOperator*> sums;
  const auto* sum = dyn_cast<BinaryOperator>(bare(pointer));
  while (sum && sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType() && !expansion_ &&
         !type->isArrayType() && !isObject(type)) {
    sums.insert(sums.begin(), sum);
    pointer = sum->getLHS();
    sum = dyn_cast<BinaryOperator>(bare(pointer));
  }
  const Code start = typedValue(pointer);
  if (sums.empty()) return dereference(start, type);
  const bool adds = sums[0]->getOpcode() == BO_Add;
  Code position = adds && sums.size() == 1 ? index(sums[0]->getRHS()) : asInt(sums[0]->getRHS());
  if (!adds) position = prefix("-", position);
  for (const BinaryOperator* next : llvm::drop_begin(sums))
    position = infix(position, next->getOpcodeStr().str(), asInt(next->getRHS()));
  return subscripted(start, position, type, true);
}

Code Writer::subscripted(const Code& array, const Code& position, QualType type, bool isPointer) {
  const bool isAlias = isPointer && module_.aliases().covers(type);
  return {.text = array.receiver() + (isAlias ? "[alias: " : "[") + position.text + "]",
          .optional = module_.spell(type).ends_with('!'),
          .weight = std::min(position.weight + 1, 2)};
}

/// The struct or object that a member belongs to, ready for the member's name.
std::string Writer::owner(const Expr* base, const std::string& member) {
  const QualType type = base->getType();
  if (isa<CXXThisExpr>(bare(base))) {
    if (expansion_) refuse("has a macro that uses a member");
    return declared_.contains(member) ? "self." : "";
  }
  const auto* star = dyn_cast<UnaryOperator>(bare(base));
  if (star && isa<CXXThisExpr>(bare(star->getSubExpr()))) return "self.";
  if (!type->isPointerType()) return value(base).receiver() + ".";
  if (const std::optional<Call> arrow = asCall(*bare(base));
      arrow && arrow->object && arrow->name() == "operator->" &&
      libraryClass(arrow->objectType()) == "optional") {
    return value(arrow->object).receiver() + "!.";
  }
  return value(base).receiver() + (isObject(pointee(type)) ? "." : ".pointee.");
}

Code Writer::member(const MemberExpr& member) {
  if (const auto* shared = dyn_cast<VarDecl>(member.getMemberDecl()); shared && isUsers(*shared)) {
    return variable(module_.catalog.definitionOf(*shared));
  }
  const auto* field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field) refuse("uses " + nameOf(*member.getMemberDecl()));
  const RecordDecl& record = *field->getParent();
  module_.spell(context_.getCanonicalTagType(&record));
  const bool imported = isFromToolkit(record) || isAmong(record.getName(), "timeval timespec");
  if (const Reason* reason = imported ? nullptr : module_.whyOpaque(record)) {
    refuse("looks inside " + nameOf(record) + ", which " + reason->what);
  }
  const std::string name = module_.fieldName(*field);
  Code code = {owner(member.getBase(), name) + name};
  const QualType type = field->getType();
  if (!imported) return code;
  if (type->isPointerType() || record.isUnion() || name != identifier(name)) {
    refuse("uses " + nameOf(*field));
  }
  // Swift has its own idea of size_t and the like.
  if (!type->isIntegerType() || context_.getIntWidth(type) < 64 || !isa<TypedefType>(type))
    return code;
  return applied(module_.spell(type), {"truncatingIfNeeded: " + code.text});
}

/// The index among the innermost elements, and in `base` the array or pointer that it counts from.
Code Writer::flatIndex(const ArraySubscriptExpr& subscript, const Expr*& base) {
  base = subscript.getBase();
  if (base != subscript.getLHS()) refuse("has an index before its array");
  const auto* row = dyn_cast<ArraySubscriptExpr>(base->IgnoreParenImpCasts());
  const bool nested = row && row->getType()->isArrayType();
  const uint64_t width = elementCount(subscript.getType());
  if (!nested && !subscript.getType()->isArrayType()) return index(subscript.getIdx());
  const Code outer = nested ? flatIndex(*row, base) : Code{};
  Code own = asInt(subscript.getIdx());
  if (width != 1) own = infix(own, "*", literal(std::to_string(width)));
  return nested ? infix(outer, "+", own) : own;
}

Code Writer::element(const ArraySubscriptExpr& subscript) {
  const QualType type = subscript.getType();
  if (type->isArrayType()) return address(&subscript);
  if (isObject(type)) refuse("has an array of " + nameOf(type));
  const Expr* base = nullptr;
  const Code position = flatIndex(subscript, base);
  const Expr* field = arrayField(subscript);
  const auto* member = llvm::cast_or_null<MemberExpr>(field);
  // C programs end a struct with an array of one, and allocate room for more.
  const bool isOpenEnded = member && member->isArrow() && elementCount(field->getType()) == 1 &&
                           !isa<CXXThisExpr>(bare(member->getBase()));
  const bool direct = member && isUsers(*member->getMemberDecl()) && !isOpenEnded;
  return subscripted(direct ? value(field) : typedValue(base), position, type, !direct);
}

Code Writer::target(const Expr* lvalue) {
  const Root root = rootOf(lvalue);
  const QualType type = lvalue->getType();
  if (root.unknown) return dereference(address(lvalue), type);
  if (root.temporary) refuse("changes a temporary");
  if (root.variable) {
    const VarDecl& written = module_.catalog.definitionOf(*root.variable);
    if (expansion_ && !macroDeclares(written)) refuse("has a macro that assigns to an argument");
    module_.mark(Mark::Written, written);
    // A constant reference is written only through a cast, or in a mutable field.
    const bool copied =
        written.getType()->isReferenceType() && !isMutableReference(written.getType());
    if (copied) module_.mark(Mark::Pinned, written);
  }
  if (root.self && outermost_) module_.mark(Mark::Written, *outermost_);
  const Code code = value(lvalue);
  if (code.text.ends_with(')')) refuse("assigns to something that Swift only reads");
  return code;
}

Code Writer::fieldAddress(const MemberExpr& member) {
  const Code whole = this->member(member);
  const auto& field = *cast<FieldDecl>(member.getMemberDecl());
  const std::string name = module_.fieldName(field);
  const Expr* base = member.getBase();
  Code pointer;
  if (isObject(context_.getCanonicalTagType(field.getParent()))) {
    module_.mark(Mark::Pinned, field);
    pointer = {whole.text.substr(0, whole.text.size() - name.size()) + "$" + name};
  } else {
    pointer = {(member.isArrow() ? value(base) : address(base)).receiver() + ".field(\\." + name +
               ")"};
  }
  if (!field.getType()->isArrayType() && !whole.text.ends_with(')')) return pointer;
  return {"reinterpret(" + pointer.text +
          ", as: " + module_.spellNested(innermost(field.getType())) + ".self)"};
}

Code Writer::address(const Expr* lvalue) {
  const Expr& inner = *bare(lvalue);
  const QualType type = inner.getType();
  const Saved keeps(keepsTemporaries_, true);
  if (isObject(type) || isa<StringLiteral, PredefinedExpr>(inner)) return value(lvalue);
  if (expansion_ && !macroWrote(inner)) refuse("has a macro that takes an argument's address");
  if (inner.isPRValue() && !type->isArrayType()) {
    return {temporaries() + ".store(" + typedValue(lvalue).text + ")"};
  }
  const auto* member = dyn_cast<MemberExpr>(&inner);
  const VarDecl* named = member ? dyn_cast<VarDecl>(member->getMemberDecl()) : nullptr;
  if (isa<DeclRefExpr>(inner)) named = variableIn(&inner);
  if (named && isUsers(*named)) return variableAddress(module_.catalog.definitionOf(*named));
  if (member && !named) return fieldAddress(*member);
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&inner)) {
    const Expr* base = nullptr;
    Code position = flatIndex(*subscript, base);
    if (base == subscript->getBase() && !type->isArrayType()) position = asInt(subscript->getIdx());
    const Code start = typedValue(base);
    return position.text == "0" ? start : advanced(start, "+", position);
  }
  if (const auto* star = dyn_cast<UnaryOperator>(&inner); star && star->getOpcode() == UO_Deref) {
    return value(star->getSubExpr());
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner)) {
    const Code condition = value(choice->getCond());
    const Code yes = address(choice->getTrueExpr());
    const Code both = ternary(condition, yes, address(choice->getFalseExpr()));
    if (both.untyped) return ternary(condition, typed(yes, ""), address(choice->getFalseExpr()));
    return annotated(both, module_.pointerTo(type));
  }
  if (const std::optional<Call> call = asCall(inner)) {
    if (!isUsers(*call->callee)) return libraryCall(*call, true);
    const FunctionDecl& callee = module_.catalog.definitionOf(*call->callee);
    module_.mark(Mark::Pinned, callee);
    if (returnsPointer(callee)) return userCall(*call);
  }
  refuse("needs the address of a value that has none in Swift");
}

Code Writer::elementsAt(const Expr* array) {
  if (array->getType()->isPointerType()) refuse("uses a std::array through a pointer");
  return {"reinterpret(" + address(array).text +
          ", as: " + module_.spellNested(typeArgument(array->getType())) + ".self)"};
}

std::string Writer::temporaries() {
  if (!function_) refuse("needs a temporary in a global's initialiser");
  if (temporaries_.empty()) {
    temporaries_ = declareName("temporaries");
    prelude_ += "let " + temporaries_ + " = Temporaries()\n";
  }
  return temporaries_;
}

bool Writer::isPrivate(const Root& root) {
  if (!root.isLocal()) return root.temporary || root.self;
  return !module_.has(Mark::Pinned, *root.variable) && !isObject(root.variable->getType()) &&
         passingOf(*root.variable) != Passing::Pointer;
}

bool Writer::mayChange(const Expr* lvalue, const Effects& effects) {
  const Root root = rootOf(lvalue);
  const QualType type = lvalue->getType();
  if (root.temporary) return false;
  if (root.variable && root.variable->getType().isConstQualified()) return false;
  if (root.isLocal() && effects.locals.contains(root.variable)) return true;
  if (root.isLocal() && isPrivate(root)) return false;
  if (gpuMayChange(lvalue, effects)) return true;
  TypeSet written = effects.written;
  for (const VarDecl* local : effects.locals) {
    if (root.unknown || module_.has(Mark::Pinned, *local)) {
      written.add(local->getType().getNonReferenceType());
    }
  }
  const TypeSet& aliases = module_.aliases();
  return written.overlaps(type) || written.coversAny(aliases) ||
         (aliases.covers(type) && !written.empty());
}

bool Writer::gpuMayChange(const Expr* lvalue, const Effects& effects) const {
  return module_.sharesMemory && effects.usesGpu && mayBeShared(lvalue);
}

bool Writer::isInvariant(const Expr* expression, const Effects& effects) {
  const Effects own = module_.catalog.effectsOf(expression);
  if (!own.isPure() || !own.locals.empty()) return false;
  return !anyNode(expression, [&](const Stmt& node) {
    if (const auto* read = dyn_cast<CastExpr>(&node)) {
      return read->getCastKind() == CK_LValueToRValue && mayChange(read->getSubExpr(), effects);
    }
    const std::optional<Call> call = asCall(node);
    if (!call) return false;
    // Writing a container's elements leaves its size and storage alone.
    if (call->object &&
        (isAccessor(*call) || (!isUsers(*call->callee) && call->name() == "size"))) {
      return effects.written.covers(call->objectType());
    }
    const auto byReference = [](const Expr* argument) { return argument->isGLValue(); };
    const auto isPinned = [&](const VarDecl* local) { return module_.has(Mark::Pinned, *local); };
    return !effects.written.empty() || llvm::any_of(effects.locals, isPinned) ||
           (module_.sharesMemory && effects.usesGpu && isUsers(*call->callee)) ||
           (!effects.locals.empty() &&
            (call->object || llvm::any_of(call->arguments, byReference)));
  });
}

}  // namespace smelt::translate::swift

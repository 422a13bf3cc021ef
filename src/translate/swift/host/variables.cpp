// Variables, and the places that expressions name. A variable is an ordinary Swift one until its
// address is needed; then it is @Stored, and `$name` is the address. An array is a pointer to its
// innermost elements.
#include "translate/swift/bridge.h"
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// The innermost elements of an array's initialiser, in order. Null stands for zero.
void flatten(QualType type, const Expr* initial, std::vector<const Expr*>& elements) {
  if (initial) initial = bare(initial);
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(initial);
  const bool trivial = construction && construction->getNumArgs() == 0 &&
                       construction->getConstructor()->isTrivial();
  if (!initial || trivial || isa<ImplicitValueInitExpr>(initial)) return;
  if (!type->isArrayType()) return elements.push_back(initial);
  const auto* list = dyn_cast<InitListExpr>(initial);
  if (!list) refuse("initialises an array of " + nameOf(innermost(type)) + " in a way of its own");
  const auto& array = *cast<ConstantArrayType>(type->getAsArrayTypeUnsafe());
  const size_t start = elements.size();
  const size_t width = elementCount(array.getElementType());
  for (uint64_t i = 0; i < array.getZExtSize(); ++i) {
    std::vector<const Expr*> row;
    const bool given = i < list->getNumInits();
    const Expr* part = given ? list->getInit(i) : list->getArrayFiller();
    const auto isEmpty = llvm::IsaPred<InitListExpr, ImplicitValueInitExpr>;
    if (!given && !anyNode(part, std::not_fn(isEmpty))) break;
    flatten(array.getElementType(), part, row);
    if (!row.empty()) elements.resize(start + i * width);
    llvm::append_range(elements, row);
  }
}

}  // namespace

std::string Writer::declareName(const std::string& wanted) {
  std::set<std::string> taken = visible_;
  // @Stored gives a variable a second name, which starts with an underscore.
  for (const std::string& name : visible_) {
    taken.insert(name.starts_with('_') ? name.substr(1) : "_" + name);
  }
  const std::string name = unusedName(identifier(wanted), taken);
  visible_.insert(name);
  if (!declared_.contains(name)) declared_.insert(name);
  return name;
}

std::string Writer::declareLocal(const VarDecl& variable) {
  std::string wanted = variable.getNameAsString();
  if (const auto* whole = dyn_cast<DecompositionDecl>(&variable)) {
    wanted = "parts";
    if (llvm::any_of(whole->bindings(), [](const BindingDecl* b) { return b->getHoldingVar(); })) {
      refuse("takes a tuple apart");
    }
  }
  return names_[&variable] = declareName(wanted.empty() ? "other" : wanted);
}

std::string Writer::unhidden(const std::string& name, const std::string& from) {
  bool hidden = declared_.contains(name) || (!from.empty() && module_.isGlobalName(name));
  if (const auto* method = dyn_cast_or_null<CXXMethodDecl>(outermost_)) {
    const auto hides = [&](const Decl* member) {
      const bool stays = isa<FieldDecl>(member) ||
                         (isa<CXXMethodDecl, FunctionTemplateDecl>(member) && !member->isImplicit());
      return stays && cast<NamedDecl>(member)->getNameAsString() == name;
    };
    hidden |= llvm::any_of(method->getParent()->decls(), hides);
  }
  return hidden ? (from.empty() ? module_.program.name : from) + "." + name : name;
}

Passing Writer::passingOf(const VarDecl& variable) {
  const QualType type = variable.getType();
  const QualType referent = type.getNonReferenceType();
  if (!type->isReferenceType() || isObject(type) || referent->isArrayType()) return Passing::Value;
  if (module_.spell(type).starts_with('(')) return Passing::Value;
  const bool parameter = isa<ParmVarDecl>(variable);
  if (!parameter && variable.getInit() && isTemporary(variable.getInit())) return Passing::Value;
  if (module_.has(Mark::Pinned, variable)) return Passing::Pointer;
  if (!isMutableReference(type)) return Passing::Value;
  return parameter ? Passing::Inout : Passing::Pointer;
}

std::string Writer::elementList(QualType type, const Expr* initial) {
  if (const auto* text = dyn_cast_or_null<StringLiteral>(initial ? bare(initial) : nullptr)) {
    std::vector<std::string> codes;
    const bool isSigned = innermost(type)->isSignedIntegerType();
    for (const char c : text->getBytes()) {
      codes.push_back(std::to_string(isSigned ? static_cast<signed char>(c) + 0 : c & 255));
    }
    return "[" + join(codes) + "]";
  }
  std::vector<const Expr*> elements;
  flatten(type, initial, elements);
  std::vector<std::string> texts;
  for (const Expr* part : elements) {
    texts.push_back(part ? value(part).text : module_.zero(innermost(type)).text);
  }
  return "[" + join(texts) + "]";
}

/// How many innermost elements an array has.
Code Writer::arrayCount(QualType type) {
  const auto* array = dyn_cast_or_null<ArrayType>(type.IgnoreParens().getTypePtr());
  const auto* variable = dyn_cast_or_null<VariableArrayType>(type->getAsArrayTypeUnsafe());
  const Expr* bound = variable ? variable->getSizeExpr() : nullptr;
  if (variable && variable != array) refuse("names the type of an array of variable length");
  if (!bound) return literal(std::to_string(elementCount(type)));
  const Code count = asInt(bound);
  return array->getElementType()->isArrayType() ? infix(count, "*", arrayCount(array->getElementType())) : count;
}

Code Writer::arrayStorage(QualType type, const Expr* initial) {
  const QualType element = innermost(type);
  module_.spell(type);
  std::string text = "UnsafeMutablePointer<" + module_.spellNested(element) + ">.array(count: " +
                     arrayCount(type).text;
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(initial ? bare(initial) : nullptr);
  const auto* characters = dyn_cast_or_null<StringLiteral>(initial ? bare(initial) : nullptr);
  if (construction && !construction->getConstructor()->isTrivial()) {
    text += ", repeating: " + defaultValue(element).text;
  } else if (characters && module_.spell(element) == "CChar" && !characters->getBytes().contains(0)) {
    text += ", text: " + stringLiteral(characters->getBytes()).text;
  } else if (const std::string list = elementList(type, initial); list != "[]" && list != "[0]") {
    text += ", " + list;
  }
  return {text + ")"};
}

std::string Writer::declare(const VarDecl& variable) {
  location_ = variable.getLocation();
  if (variable.hasGlobalStorage()) return "";
  const QualType type = variable.getType().getNonReferenceType();
  const Expr* initial = variable.getInit();
  if (variable.hasAttr<CleanupAttr>() || variable.hasAttr<AlignedAttr>()) {
    refuse("gives " + nameOf(variable) + " an attribute");
  }
  if (const auto* lambda = dyn_cast_or_null<LambdaExpr>(initial ? bare(initial) : nullptr)) {
    return localFunction(*lambda, declareLocal(variable));
  }
  const std::string spelled = module_.spell(type);
  if (spelled.starts_with('(')) refuse("copies a lambda");
  const bool refers = variable.getType()->isReferenceType() && !isTemporary(initial);
  if (refers && !isMutableReference(variable.getType()) && !isObject(type) &&
      mayChange(initial, module_.catalog.effectsOf(outermost_->getBody()))) {
    module_.mark(Mark::Pinned, variable);
  }

  const bool points = passingOf(variable) == Passing::Pointer || (refers && type->isArrayType());
  const bool destroys = !refers && hasUserDestructor(type);
  bool untyped = false;
  const std::string given = attempt([&] {
    Code code;
    if (points) {
      code = address(initial);
    } else if (type->isArrayType()) {
      code = arrayStorage(type, initial);
    } else if (isHeldAsInt(variable)) {
      code = {asInt(initial).text};
    } else if (destroys) {
      code = made(initial);
    } else {
      code = initial ? value(initial) : module_.zero(type);
    }
    untyped = code.untyped;
    return code.text;
  });

  const std::string name = declareLocal(variable);
  if (type->isArrayType() && !refers) {
    return "let " + name + " = " + given + "\ndefer { " + name + ".deallocate() }\n";
  }
  if (points) return "let " + name + ": " + module_.pointerTo(type) + " = " + given + "\n";
  const bool stored = !isObject(type) && module_.has(Mark::Pinned, variable);
  const bool varies = !isObject(type) && module_.has(Mark::Written, variable);
  const bool annotates = untyped || stored || (refers && isObject(type)) || spelled.ends_with('!') || spelled.ends_with('?');
  return std::string(stored ? "@Stored var " : varies ? "var " : "let ") + name +
         (annotates ? ": " + spelled : "") + " = " + given + "\n" +
         (destroys ? "defer { " + name + ".destroy() }\n" : "");
}

std::string Writer::localFunction(const LambdaExpr& lambda, const std::string& name) {
  if (lambda.isGenericLambda()) refuse("has a lambda with auto parameters");
  const CXXMethodDecl& call = *lambda.getCallOperator();
  if (!runsOnHost(call)) refuse("has a lambda for the GPU");
  for (const LambdaCapture& capture : lambda.captures()) {
    if (capture.getCaptureKind() == LCK_This) continue;
    const auto* captured =
        capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
    if (!captured || captured->isInitCapture()) refuse("has a lambda that owns what it captures");
    const QualType type = captured->getType();
    // Swift always captures by reference, which is the same for what never changes.
    const bool constant = !module_.has(Mark::Written, *captured) &&
                          !module_.has(Mark::Pinned, *captured) && !isObject(type) &&
                          !type->isArrayType() && !type->isReferenceType();
    if (capture.getCaptureKind() == LCK_ByCopy && !constant) {
      refuse("has a lambda that copies " + nameOf(*captured));
    }
    module_.mark(Mark::Captured, *captured);
  }
  const Saved function(function_, static_cast<const FunctionDecl*>(&call));
  const Saved visible(visible_);
  const Saved breakables(breakables_, {});
  const Saved guarded(isGuarded_, false);
  const Saved keeps(keepsTemporaries_, false);
  const Saved tries(tries_);
  std::string copies;
  const std::string head = signature(call, "func " + name, copies);
  return braces(head, body(call, copies));
}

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
  const bool indirect = isOnDevice(variable) || module_.whyCxx(variable) ||
                        module_.has(Mark::Pinned, variable);
  return indirect && !isObject(type) ? dereference(variableAddress(variable), type)
                                     : variableAddress(variable, false);
}

Code Writer::variableAddress(const VarDecl& variable, bool pins) {
  const QualType type = variable.getType().getNonReferenceType();
  pins = pins && !type->isArrayType();
  if (isOnDevice(variable)) {
    const auto symbol = module_.symbols.find(module_.catalog.keyOf(variable));
    if (!variable.hasAttr<AnnotateAttr>() || symbol == module_.symbols.end() ||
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
  const bool punned = type->isCharType() && module_.has(Mark::Punned);
  return {.text = pointer.receiver() + (punned ? "[byte: 0]" : ".pointee"),
          .optional = spelled.ends_with('!')};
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
  const Code code = {owner(member.getBase(), name) + name};
  const QualType type = field->getType();
  if (!imported) return code;
  if (type->isPointerType() || record.isUnion() || name != identifier(name)) {
    refuse("uses " + nameOf(*field));
  }
  // Swift has its own idea of size_t and the like.
  if (!type->isIntegerType() || context_.getIntWidth(type) < 64 || !isa<TypedefType>(type)) return code;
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
  const bool direct = field && isUsers(*cast<MemberExpr>(field)->getMemberDecl());
  const bool punned = !direct && type->isCharType() && module_.has(Mark::Punned);
  const Code array = direct ? value(field) : typedValue(base);
  return {.text = array.receiver() + (punned ? "[byte: " : "[") + position.text + "]",
          .optional = module_.spell(type).ends_with('!'),
          .weight = std::min(position.weight + 1, 2)};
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
    const bool copied = written.getType()->isReferenceType() && !isMutableReference(written.getType());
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
    pointer = {(member.isArrow() ? value(base) : address(base)).receiver() + ".field(\\." + name + ")"};
  }
  if (!field.getType()->isArrayType() && !whole.text.ends_with(')')) return pointer;
  return {"reinterpret(" + pointer.text + ", as: " + module_.spellNested(innermost(field.getType())) + ".self)"};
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
    return position.text == "0" ? start : infix({start.receiver()}, "+", position);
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
  TypeSet written = effects.written;
  for (const VarDecl* local : effects.locals) {
    if (root.unknown || module_.has(Mark::Pinned, *local)) {
      written.add(local->getType().getNonReferenceType());
    }
  }
  return written.overlaps(type);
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
    if (call->object && (isAccessor(*call) || (!isUsers(*call->callee) && call->name() == "size"))) {
      return effects.written.covers(call->objectType());
    }
    const auto byReference = [](const Expr* argument) { return argument->isGLValue(); };
    return !effects.written.empty() ||
           (!effects.locals.empty() && (call->object || llvm::any_of(call->arguments, byReference)));
  });
}

}  // namespace smelt::translate::swift

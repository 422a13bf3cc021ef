// Local variables. One is an ordinary Swift variable until its address is needed; then it is
// @Stored, and `$name` is the address. An array is a pointer to its innermost elements.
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
  std::string name = unusedName(identifier(wanted), taken);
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
      const bool stays =
          isa<FieldDecl>(member) ||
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
  if (variable.isExceptionVariable() || module_.spell(type).starts_with('(')) return Passing::Value;
  const bool parameter = isa<ParmVarDecl>(variable);
  if (!parameter && variable.getInit() && isTemporary(variable.getInit())) return Passing::Value;
  const auto* owner = dyn_cast<FunctionDecl>(variable.getDeclContext());
  const bool crosses = owner && (module_.staysCxx(*owner));
  if (module_.has(Mark::Pinned, variable) && !crosses) return Passing::Pointer;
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
  texts.reserve(elements.size());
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
  return array->getElementType()->isArrayType()
             ? infix(count, "*", arrayCount(array->getElementType()))
             : count;
}

Code Writer::arrayStorage(QualType type, const Expr* initial) {
  const QualType element = innermost(type);
  module_.spell(type);
  std::string text = "UnsafeMutablePointer<" + module_.spellNested(element) +
                     ">.array(count: " + arrayCount(type).text;
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(initial ? bare(initial) : nullptr);
  const auto* characters = dyn_cast_or_null<StringLiteral>(initial ? bare(initial) : nullptr);
  if (construction && !construction->getConstructor()->isTrivial()) {
    text += ", repeating: " + defaultValue(element).text;
  } else if (characters && module_.spell(element) == "CChar" &&
             !characters->getBytes().contains(0)) {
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
  if (!module_.has(Mark::Written, variable) && (!initial || !initial->HasSideEffects(context_)) &&
      isOnlyCounter(variable)) {
    declareLocal(variable);
    return "";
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
  const bool annotates = untyped || stored || (refers && isObject(type)) ||
                         spelled.ends_with('!') || spelled.ends_with('?');
  return std::string(stored   ? "@Stored var "
                     : varies ? "var "
                              : "let ") +
         name + (annotates ? ": " + spelled : "") + " = " + given + "\n" +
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

}  // namespace smelt::translate::swift

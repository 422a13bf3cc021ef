// Calls of the user's functions, and the making of objects.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

bool isPlainAssignment(const Call& call) {
  const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
  return method && call.object && !call.object->getType()->isPointerType() &&
         (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) &&
         !isObject(call.objectType()) && method->isTrivial();
}

Code Writer::call(const Call& call) {
  if (isa<CXXConstructorDecl>(call.callee)) return construct(call);
  if (isPlainAssignment(call)) return {assignment(call.object, call.arguments[0], nullptr, false)};
  // A pointer that a call returns may lead into one of its temporaries.
  const Saved keeps(keepsTemporaries_,
                    keepsTemporaries_ || !pointee(call.whole->getType()).isNull());
  if (isUsers(*call.callee->getFirstDecl())) {
    const Code result = userCall(call);
    const FunctionDecl& callee = module_.catalog.definitionOf(*call.callee);
    if (returnsSelf(callee) && ignored_ != call.whole) {
      refuse("uses the result of " + nameOf(callee));
    }
    return returnsPointer(callee) ? dereference(result, call.whole->getType()) : result;
  }
  if (std::optional<Code> number = math(call)) return *number;
  const bool isFree = !isa<CXXMethodDecl>(call.callee);
  if (isFree && (isFromToolkit(*call.callee) || call.name().starts_with("cuda")))
    return cudaCall(call);
  if (isFree && call.callee->isVariadic()) return formatted(call);
  if (isFree && !call.callee->isTemplateInstantiation() && isInCLibrary(call.name()))
    return cCall(call);
  return libraryCall(call);
}

Code Writer::made(const Expr* initial) {
  const Saved adopted(adopted_, bare(initial));
  return value(initial);
}

Code Writer::construct(const Call& call) {
  const auto& construction = *cast<CXXConstructExpr>(call.whole);
  const CXXConstructorDecl& constructor = *construction.getConstructor();
  const QualType type = construction.getType();
  const std::string spelled = module_.spell(type);
  if (constructor.isCopyOrMoveConstructor()) {
    if (construction.isElidable() && adopted_ == &construction) return made(call.arguments[0]);
    if (construction.isElidable() || !isObject(type)) return value(call.arguments[0]);
  }
  if (constructor.isDefaultConstructor() && constructor.isTrivial()) {
    if (!isObject(type)) return module_.zero(type);
    module_.mark(Mark::Blank, *constructor.getParent());
    return {unhidden(spelled) + "()"};
  }
  if (spelled == "Size" && constructor.getNumParams() == 3) {
    std::vector<std::string> extents;
    for (const Expr* extent : call.arguments) {
      if (!isa<CXXDefaultArgExpr>(extent)) extents.push_back(this->extent(extent));
    }
    return {"Size(" + (extents.empty() ? "1" : join(extents)) + ")"};
  }
  return isUsers(constructor) ? userCall(call) : libraryCall(call);
}

bool Writer::canBorrow(const Expr* lvalue, const FunctionDecl& callee,
                       std::set<const VarDecl*>& borrowed) {
  const Root root = rootOf(lvalue);
  if (root.unknown || root.temporary) return false;
  const auto isLambda = [](const ParmVarDecl* parameter) {
    const CXXRecordDecl* record = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return record && record->isLambda();
  };
  const bool runsLambda = isLambdaCall(callee) || llvm::any_of(callee.parameters(), isLambda);
  if (runsLambda && root.isLocal() && module_.has(Mark::Captured, *root.variable)) return false;
  // Null stands for all that has no name of its own, of which one part may be borrowed at a time.
  if (isPrivate(root)) return borrowed.insert(root.variable).second;
  const Effects effects = isUsers(callee) ? module_.catalog.effectsOf(callee) : Effects();
  if (gpuMayChange(lvalue, effects) && !module_.staysCxx(callee)) return false;
  TypeSet reached = effects.reached;
  // Swift lends a copy of what is @Stored, which a pointer to the original would not see.
  const bool stored = anyNode(lvalue, [&](const Stmt& node) {
    const auto* member = dyn_cast<MemberExpr>(&node);
    return member && module_.has(Mark::Pinned, *member->getMemberDecl());
  });
  for (const ParmVarDecl* parameter : callee.parameters()) {
    if ((stored || root.isLocal()) && passingOf(*parameter) == Passing::Pointer) {
      reached.add(parameter->getType().getNonReferenceType());
    }
  }
  return !reached.overlaps(lvalue->getType()) && borrowed.insert(nullptr).second;
}

Code Writer::closure(const Expr* expression, const std::string& name) {
  const Expr* inner = bare(expression);
  if (const auto* copy = dyn_cast<CXXConstructExpr>(inner)) return closure(copy->getArg(0), name);
  if (const auto* lambda = dyn_cast<LambdaExpr>(inner)) {
    if (!function_ || expansion_) refuse("has a lambda outside a function");
    const std::string own = declareName(name.empty() ? "body" : name);
    const std::string definition = localFunction(*lambda, own);
    prelude_ += definition;
    module_.spell(expression->getType());
    return {own};
  }
  const VarDecl* named = variableIn(inner);
  if (!named || !named->hasLocalStorage()) refuse("uses a lambda from outside the function");
  return variable(*named);
}

std::vector<Code> Writer::arguments(const Call& call, const FunctionDecl& callee,
                                    std::set<const VarDecl*>& borrowed) {
  if (callee.isVariadic()) refuse("calls the variadic function " + nameOf(callee));
  const bool stays = module_.staysCxx(callee);
  const bool types = !isLambdaCall(callee) && module_.isOverloaded(callee);
  const Effects all = module_.catalog.effectsOf(call.whole);
  std::vector<Code> codes;
  for (const auto [argument, parameter] : llvm::zip(call.arguments, callee.parameters())) {
    const QualType type = parameter->getType();
    if (module_.spell(type).starts_with('(')) {
      if (!borrowed.empty()) refuse("passes a lambda along with something that it may change");
      borrowed.insert(nullptr);
      codes.push_back(closure(argument, parameter->getNameAsString()));
      continue;
    }
    const bool shares =
        type->isReferenceType() && !isObject(type) && !type.getNonReferenceType()->isArrayType();
    // Swift's parameters are either copies or exclusive. C++'s references need be neither.
    if (shares && (isMutableReference(type) ? !canBorrow(argument, callee, borrowed)
                                            : mayChange(argument, all))) {
      if (stays) refuse("passes " + nameOf(callee) + " a reference that has another name too");
      module_.mark(Mark::Pinned, *parameter);
    }
    const Passing passing = passingOf(*parameter);
    if (passing == Passing::Pointer || type.getNonReferenceType()->isArrayType()) {
      codes.push_back(address(argument));
    } else if (passing == Passing::Inout) {
      codes.push_back({"&" + target(argument).text});
    } else if (!types && type->isVoidPointerType()) {
      codes.push_back({rawArgument(argument)});
    } else {
      codes.push_back(types ? typedValue(argument) : value(argument));
    }
  }
  return codes;
}

/// What precedes a method's name.
std::string Writer::receiver(const Call& call, const FunctionDecl& callee, const std::string& name,
                             std::set<const VarDecl*>& borrowed) {
  const Expr* object = call.object;
  if (isObject(call.objectType())) return owner(object, name);
  const bool stays = module_.staysCxx(callee);
  const bool constant = cast<CXXMethodDecl>(callee).isConst();
  const bool writes = stays ? !constant : module_.has(Mark::Written, callee);
  const Effects effects = isUsers(callee) ? module_.catalog.effectsOf(callee) : Effects();
  bool safe = true;
  if (isa<CXXThisExpr>(bare(object))) {
    if (writes) module_.mark(Mark::Written, *outermost_);
    if (writes) borrowed.insert(nullptr);
  } else if (object->getType()->isPointerType()) {
    safe = !(constant ? effects.written : effects.reached).overlaps(call.objectType());
    if (writes) borrowed.insert(nullptr);
  } else if (constant) {
    safe = !mayChange(object, module_.catalog.effectsOf(call.whole));
  } else {
    safe = isTemporary(object) || canBorrow(object, callee, borrowed);
  }
  if (!safe) refuse("calls " + nameOf(callee) + " on a struct that has another name too");
  if (!writes || object->getType()->isPointerType()) return owner(object, name);
  return isTemporary(object) ? address(object).text + ".pointee." : target(object).receiver() + ".";
}

void Writer::requireCallable(const FunctionDecl& callee) {
  const Reason* reason = module_.whyCxx(callee);
  if (module_.staysCxx(callee)) {
    try {
      module_.crossing(callee);
    } catch (const Unsupported& refusal) {
      const std::string why = reason && callee.isImplicit() ? reason->what : refusal.what;
      refuse("calls " + nameOf(callee) + ", which stays C++ and " + why);
    }
  }
  if (module_.throws(callee)) noteThrow();
  module_.draft.called.insert(module_.catalog.keyOf(callee));
}

Code Writer::userCall(const Call& call) {
  const FunctionDecl& callee = module_.catalog.definitionOf(*call.callee);
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  if (isa<CXXDestructorDecl>(callee)) refuse("calls a destructor");
  std::set<const VarDecl*> borrowed;
  std::string head;
  std::string name;
  if (isLambdaCall(callee)) {
    if (!call.object || isa<CXXConversionDecl>(callee)) refuse("makes a pointer of a lambda");
    head = closure(call.object, "").text;
    if (module_.has(Mark::Throws, callee)) noteThrow();
  } else {
    requireCallable(callee);
    name = module_.require(callee);
    if (isa<CXXConstructorDecl>(callee)) {
      head =
          delegated_ == call.whole ? "self.init" : unhidden(module_.spell(call.whole->getType()));
    } else if (method && method->isStatic()) {
      head =
          unhidden(module_.spell(context_.getCanonicalTagType(method->getParent()))) + "." + name;
    } else {
      head = method ? receiver(call, callee, name, borrowed) + name
                    : unhidden(module_.callName(callee));
    }
  }
  const std::vector<Code> codes = arguments(call, callee, borrowed);
  if (!swiftOperator(callee).empty()) return infix(codes[0], name, codes[1]);
  std::vector<std::string> texts;
  texts.reserve(codes.size());
  for (const Code& code : codes) texts.push_back(code.text);
  if (isa<CXXConstructorDecl>(callee) && name != "_") texts[0].insert(0, name + ": ");
  return {.text = head + "(" + join(texts) + ")", .discardable = returnsSelf(callee)};
}

Code Writer::defaultValue(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!libraryClass(type).empty() && isObject(type)) {
    requireDuplicable(type);
    return {module_.spell(type) + "()"};
  }
  if (!record || !isUsers(*record) || (record->hasTrivialDefaultConstructor() && !isObject(type))) {
    return module_.spell(type) == "Size" ? Code{"Size(1)"} : module_.zero(type);
  }
  for (const CXXConstructorDecl* constructor : record->ctors()) {
    if (constructor->getNumParams() != 0 || !constructor->hasBody() || isObject(type)) continue;
    // One value is made and then repeated, so making it must do nothing else.
    const FunctionDecl& callee = module_.catalog.definitionOf(*constructor);
    const Effects& effects = module_.catalog.effectsOf(callee);
    if (effects.acts || effects.ends || !effects.reached.empty()) break;
    requireCallable(callee);
    module_.require(callee);
    return {module_.spell(type) + "()"};
  }
  refuse("makes many of " + nameOf(type) + " at once");
}

Code Writer::creation(const CXXNewExpr& creation) {
  const QualType type = creation.getAllocatedType();
  const Expr* initial = creation.getInitializer();
  if (creation.getNumPlacementArgs() != 0 || isUsers(*creation.getOperatorNew())) {
    refuse("has an operator new of its own");
  }
  if (isObject(type) && !creation.isArray()) return made(initial);
  if (isObject(innermost(type))) refuse("has an array of " + nameOf(innermost(type)));
  const std::string start =
      "UnsafeMutablePointer<" + module_.spellNested(innermost(type)) + ">.array(count: ";
  if (!creation.isArray())
    return {start + "1" + (initial ? ", [" + value(initial).text + "])" : ")")};
  Code count = asInt(*creation.getArraySize());
  if (type->isArrayType()) count = infix(count, "*", literal(std::to_string(elementCount(type))));
  const auto* list = dyn_cast_or_null<InitListExpr>(initial);
  const std::string given = list ? ", " + elementList(list->getType(), list) : "";
  const bool fills = innermost(type)->isRecordType();
  return {start + count.text + (fills ? ", repeating: " + defaultValue(innermost(type)).text : "") +
          given + ")"};
}

std::string Writer::removal(const CXXDeleteExpr& deletion) {
  const QualType type = deletion.getDestroyedType();
  if (isUsers(*deletion.getOperatorDelete())) refuse("has an operator delete of its own");
  const std::string pointer = attempt([&] { return typedValue(deletion.getArgument()).text; });
  if (!isObject(type)) return unhidden("free", "MetalCompute") + "(" + pointer + ")\n";
  // Swift frees an object once nothing refers to it.
  if (hasUserDestructor(type))
    return "(" + pointer + " as " + module_.spell(type) + "?)?.destroy()\n";
  return "_ = " + pointer + "\n";
}

}  // namespace smelt::translate::swift

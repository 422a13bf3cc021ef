// Functions and globals.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

bool returnsSelf(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || !method->isInstance() || !function.hasBody() ||
      !function.getReturnType()->isReferenceType())
    return false;
  if (isObject(method->getFunctionObjectParameterType()) &&
      function.getOverloadedOperator() != OO_Equal)
    return false;
  return !anyNode(function.getBody(), [](const Stmt& node) {
    const auto* exit = dyn_cast<ReturnStmt>(&node);
    if (!exit || !exit->getRetValue()) return false;
    const auto* star = dyn_cast<UnaryOperator>(bare(exit->getRetValue()));
    return !star || star->getOpcode() != UO_Deref || !isa<CXXThisExpr>(bare(star->getSubExpr()));
  });
}

Writer::Writer(Module& module, const NamedDecl& declaration)
    : module_(module),
      context_(declaration.getASTContext()),
      sources_(context_.getSourceManager()),
      comments_(module.commentsAt(context_, declaration.getEndLoc())),
      location_(declaration.getLocation()) {}

bool Writer::returnsPointer(const FunctionDecl& function) {
  const QualType type = function.getReturnType();
  if (!type->isReferenceType() || isObject(type) || returnsSelf(function)) return false;
  if (type.getNonReferenceType()->isArrayType()) refuse("returns a reference to an array");
  const bool stays = module_.staysCxx(function);
  return isMutableReference(type) || (!stays && module_.has(Mark::Pinned, function));
}

std::string Writer::resultOf(const FunctionDecl& function) {
  const QualType type = function.getReturnType();
  if (type->isVoidType() || returnsSelf(function)) return "";
  if (!type->isReferenceType() && hasUserDestructor(type)) {
    refuse("returns a " + nameOf(type) + ", whose destructor Swift would run at another time");
  }
  const std::string spelled = module_.spell(type);
  if (spelled.starts_with('(')) refuse("returns a lambda");
  return returnsPointer(function) ? module_.pointerTo(type) : spelled;
}

/// `copies` gets the lines that make variables of the parameters that the body changes.
std::string Writer::signature(const FunctionDecl& function, const std::string& start,
                              std::string& copies) {
  if (function.isVariadic()) refuse("is variadic");
  std::vector<std::string> parameters;
  for (const ParmVarDecl* parameter : function.parameters()) {
    location_ = parameter->getLocation();
    const QualType type = parameter->getType();
    if (!type->isReferenceType() && hasUserDestructor(type)) {
      refuse("takes a " + nameOf(type) + ", whose destructor Swift would run at another time");
    }
    const std::string name = declareLocal(*parameter);
    std::string spelled = module_.spell(type);
    const Passing passing = passingOf(*parameter);
    if (passing == Passing::Pointer) spelled = module_.pointerTo(type);
    if (passing == Passing::Inout) spelled.insert(0, "inout ");
    const bool stored = module_.has(Mark::Pinned, *parameter);
    if (!type->isReferenceType() && !isObject(type) &&
        (stored || module_.has(Mark::Written, *parameter))) {
      const std::string annotation = stored || spelled.ends_with('!') ? ": " + spelled : "";
      copies += join({stored ? "@Stored var " : "var ", name, annotation, " = ", name, "\n"}, "");
    }
    const auto* constructor = dyn_cast<CXXConstructorDecl>(&function);
    const bool labelled = constructor && parameters.empty();
    parameters.push_back(
        join({labelled ? module_.require(function) : "_", name + ":", spelled}, " "));
  }
  location_ = function.getLocation();
  const std::string result = resultOf(function);
  const bool throws =
      isLambdaCall(function) ? module_.has(Mark::Throws, function) : module_.throws(function);
  return start + "(" + join(parameters) + ")" + (throws ? " throws" : "") +
         (result.empty() ? "" : " -> " + result);
}

std::string Writer::head(const FunctionDecl& function, bool changesSelf, std::string& copies) {
  outermost_ = function_ = &function;
  const std::string name = module_.require(function);
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method)
    return signature(function, "func " + name + (swiftOperator(function).empty() ? "" : " "),
                     copies);
  const QualType owner = context_.getCanonicalTagType(method->getParent());
  module_.spell(owner);
  if (method->isExplicitObjectMemberFunction()) refuse("has an explicit object parameter");
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(method)) {
    const bool delegates = constructor->isDelegatingConstructor() && isObject(owner);
    return signature(function, delegates ? "convenience init" : "init", copies);
  }
  const char* kind = method->isStatic()                ? "static "
                     : changesSelf && !isObject(owner) ? "mutating "
                                                       : "";
  return signature(function, kind + ("func " + name), copies);
}

std::string Writer::initialisers(const CXXConstructorDecl& constructor) {
  std::string lines;
  const CXXRecordDecl& record = *constructor.getParent();
  const auto needsDestroying = [](const FieldDecl* field) {
    return hasUserDestructor(field->getType());
  };
  if (module_.has(Mark::Throws, constructor) &&
      hasUserDestructor(context_.getCanonicalTagType(&record)) &&
      (constructor.isDelegatingConstructor() || llvm::any_of(record.fields(), needsDestroying))) {
    refuse("may throw after making something that has a destructor");
  }
  for (const CXXCtorInitializer* initializer : constructor.inits()) {
    const Expr* initial = initializer->getInit();
    const FieldDecl* field = initializer->getMember();
    const auto* construction = dyn_cast<CXXConstructExpr>(initial);
    const bool trivial = construction && construction->getNumArgs() == 0 &&
                         construction->getConstructor()->isTrivial() &&
                         !isObject(initial->getType());
    if (field && (trivial || (isa<CXXDefaultInitExpr>(initial) && hasConstantDefault(*field))))
      continue;
    const Saved prelude(prelude_, {});
    const Saved temporaries(temporaries_, {});
    const Saved delegated(delegated_, field ? nullptr : bare(initial));
    const auto* copy = dyn_cast<ArrayInitLoopExpr>(initial);
    const std::string given = attempt([&] {
      if (copy) return value(copy->getCommonExpr()->getSourceExpr()).text;
      return initial->getType()->isArrayType() ? elementList(initial->getType(), initial)
                                               : made(initial).text;
    });
    lines += prelude_ + (field ? "self." + module_.fieldName(*field) + " = " : "") + given + "\n";
  }
  return lines;
}

std::string Writer::body(const FunctionDecl& function, const std::string& copies) {
  const Stmt* code = function.getBody();
  if (!isa<CompoundStmt>(code)) refuse("is one try block");
  std::string lines = copies;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
    lines += initialisers(*constructor);
  cursor_ = std::max(cursor_, comments_.offsetOf(code->getBeginLoc()));
  lines += block(code);
  if (returnsSelf(function) && lines.ends_with("return\n")) lines.resize(lines.size() - 7);
  if (resultOf(function).empty() || neverEnds(code)) return lines;
  return lines + (function.isMain() ? "return 0\n" : "fatalError(\"no value to return\")\n");
}

std::string Writer::function(const FunctionDecl& function) {
  for (const ParmVarDecl* parameter : function.parameters())
    declared_.insert(parameter->getNameAsString());
  const auto declares = [&](const Decl* declaration) {
    if (const auto* variable = dyn_cast_or_null<VarDecl>(declaration);
        variable && variable->hasLocalStorage()) {
      declared_.insert(variable->getNameAsString());
    }
  };
  forEachNode(function, [&](const Stmt& node) {
    if (const auto* group = dyn_cast<DeclStmt>(&node)) llvm::for_each(group->decls(), declares);
    if (const auto* handler = dyn_cast<CXXCatchStmt>(&node)) declares(handler->getExceptionDecl());
    if (const auto* lambda = dyn_cast<LambdaExpr>(&node))
      llvm::for_each(lambda->getCallOperator()->parameters(), declares);
  });
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function)) {
    if (const Reason* reason = module_.whyOpaque(*method->getParent())) {
      refuse("is a method of " + nameOf(*method->getParent()) + ", which " + reason->what);
    }
  }
  if (function.isMain() && function.getNumParams() > 2)
    refuse("takes the environment as a parameter");
  std::string copies;
  const std::string start = head(function, module_.has(Mark::Written, function), copies);
  return braces(module_.accessOf(function) + start, body(function, copies));
}

std::string Writer::import(const FunctionDecl& function) {
  Signature crossing = module_.crossing(function);
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  std::string copies;
  const std::string start = head(function, method && !method->isConst(), copies);
  for (const auto [value, parameter] : llvm::zip(crossing.parameters, function.parameters())) {
    value.name = names_.at(parameter);
  }
  if (returnsSelf(function)) crossing.result.reset();
  std::string lines = module_.bridge ? module_.bridge->callCxx(function, crossing) : "";
  if (isa<CXXConstructorDecl>(function) && module_.bridge)
    lines.replace(lines.rfind("return "), 6, "self =");
  return "// Its body is C++.\n" + braces(module_.accessOf(function) + start, lines);
}

void Writer::forward(const FunctionDecl& function) {
  if (!isMovable(function)) refuse("cannot have its C++ body replaced");
  Signature crossing = module_.crossing(function);
  if (function.getReturnType()->isReferenceType()) refuse("returns a reference");
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const Effects& effects = module_.catalog.effectsOf(function);
  // Nothing checks what C++ passes, so no reference may matter to another.
  std::vector<std::pair<QualType, bool>> references;
  if (crossing.self)
    references.emplace_back(method->getFunctionObjectParameterType(), !method->isConst());
  if (crossing.self && method->isConst() && module_.has(Mark::Written, function))
    refuse("changes a mutable field");
  std::vector<std::string> arguments;
  for (const auto [value, parameter] : llvm::zip(crossing.parameters, function.parameters())) {
    const QualType type = parameter->getType();
    if (type->isReferenceType())
      references.emplace_back(type.getNonReferenceType(), isMutableReference(type));
    if (passingOf(*parameter) == Passing::Pointer) refuse("needs the address of a reference");
    arguments.push_back((isMutableReference(type) ? "&" : "") + value.name);
  }
  TypeSet changing = effects.reached;
  for (const auto& [type, changes] : references) {
    if ((changes ? changing : effects.written).overlaps(type))
      refuse("takes references that may overlap");
    if (changes) changing.add(type);
  }

  const std::string name = module_.callName(function);
  std::string call = name + "(" + join(arguments) + ")";
  if (!swiftOperator(function).empty()) call = join(arguments, " " + name + " ");
  if (crossing.self) crossing.self->name = "object";
  if (method)
    call.insert(0,
                (crossing.self ? "object"
                               : module_.spell(context_.getCanonicalTagType(method->getParent()))) +
                    ".");
  if (module_.bridge)
    module_.bridge->forwardToSwift(function, crossing, (crossing.throws ? "try " : "") + call);
}

std::string Writer::global(const VarDecl& variable) {
  const QualType type = variable.getType();
  const std::string name = module_.require(variable);
  const std::string access = module_.accessOf(variable);
  const std::string pointer = "UnsafeMutablePointer<" + module_.spellNested(innermost(type)) + ">";
  if (module_.whyCxx(variable)) {
    const std::string place = module_.bridge ? module_.bridge->addressOf(variable) : "";
    return "// It lives in C++.\n" + access + "let " + name + ": " + pointer + " = reinterpret(" +
           place + ", as: " + module_.spellNested(innermost(type)) + ".self)\n";
  }
  if (!variable.getInitializingDeclaration()) refuse("is defined elsewhere");
  if (variable.getTLSKind() != VarDecl::TLS_None) refuse("is thread_local");
  if (type->isReferenceType()) refuse("is a reference");
  if (hasUserDestructor(type) || libraryClass(type) == "ostream")
    refuse("has a destructor to run at exit");
  // Swift initialises a global when it is first used, so when that is must not matter.
  const Expr* initial = variable.getInit();
  const Effects effects = module_.catalog.effectsOf(initial);
  if (!variable.hasConstantInitialization() && (effects.acts || !effects.reached.empty())) {
    refuse("has an initialiser whose timing matters");
  }
  if (type->isArrayType())
    return access + "let " + name + " = " + arrayStorage(type, initial).text + "\n";
  const std::string spelled = module_.spell(type);
  if (spelled.starts_with('(')) refuse("is a lambda");
  const Code code = initial ? value(initial) : module_.zero(type);
  if (!isObject(type) && module_.has(Mark::Pinned, variable)) {
    return access + "let " + name + " = " + pointer + ".array(count: 1, [" + code.text + "])\n";
  }
  const bool varies = !isObject(type) && module_.has(Mark::Written, variable);
  return access + (varies ? "var " : "let ") + name + ": " + spelled + " = " + code.text + "\n";
}

}  // namespace smelt::translate::swift

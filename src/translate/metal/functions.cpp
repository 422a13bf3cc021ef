// The user's functions: their signatures, and their versions.
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

bool takesMoreParameters(const FunctionDecl& function) {
  return (function.getIdentifier() != nullptr || function.getOverloadedOperator() == OO_Call) &&
         function.getMinRequiredArguments() == function.getNumParams();
}

const FunctionDecl* writtenFormOf(const FunctionDecl* function) {
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  return pattern != nullptr ? pattern : function;
}

std::string Rewriter::nameOfPassed(const VarDecl& variable) {
  const auto* owner = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  if (owner == nullptr || owner == function_) return text_.legalName(variable.getName());
  const std::string stem = owner->getIdentifier() != nullptr ? owner->getName().str() : "shared";
  return workbench_.inventName(variable, stem + "_" + variable.getName().str());
}

/// With the name of a template's parameter where that fits, so that instantiations share a text.
std::string Rewriter::spellShared(QualType type, const std::string& declarator) {
  const QualType element = workbench_.context.getBaseElementType(type);
  std::string text = spell(type, declarator);
  if (const TemplateParameterList* list = pattern_->getDescribedTemplateParams()) {
    for (const auto [parameter, argument] :
         llvm::zip(*list, function_->getTemplateSpecializationArgs()->asArray())) {
      if (argument.getKind() != TemplateArgument::Type || parameter->getName().empty() ||
          !workbench_.context.hasSameType(argument.getAsType(), element))
        continue;
      text.replace(0, spell(element).size(), text_.legalName(parameter->getName()));
      break;
    }
  }
  return "threadgroup " + text;
}

/// How a function that is given a variable declares it. An array in device memory is a pointer.
std::string Rewriter::parameterFor(const VarDecl& variable) {
  const std::string name = nameOfPassed(variable);
  const auto isNamesake = [&](const VarDecl* other) {
    return other != &variable && nameOfPassed(*other) == name;
  };
  const bool keepsName = variable.isFileVarDecl() || ownShared_.contains(&variable);
  refuseIf((keepsName && declared_.count(variable.getName().str()) > ownShared_.count(&variable)) ||
               llvm::any_of(effects_.variables, isNamesake),
           function_->getLocation(), "it has two variables called '" + name + "'");
  if (ownShared_.contains(&variable)) return ownShared_[&variable];
  const QualType type = variable.getMostRecentDecl()->getType();
  if (variable.hasAttr<CUDASharedAttr>()) {
    return spellShared(type, referenceTo(variable, name));
  }
  if (type->isArrayType()) return spell(workbench_.context.getArrayDecayedType(type), name);
  return type->isPointerType() ? spell(type, "device& " + name)
                               : "device " + spell(type, "& " + name);
}

void Rewriter::begin(const FunctionDecl& function) {
  function_ = &function;
  pattern_ = writtenFormOf(&function);
  const SourceLocation location = pattern_->getLocation();
  if (refuseIf(!isa_and_nonnull<CompoundStmt>(function.getBody()) || isFromSystem(*pattern_),
               location, "it is defined in a library's header") ||
      refuseIf(pattern_->getNumParams() != function.getNumParams() || pattern_->isVariadic(),
               location, "a template takes more than plain types and values")) {
    return;
  }
  whole_ = {startOf(*pattern_), tokenAt(function.getBody()->getEndLoc())};
  requireEnclosing(*pattern_);
  facts_.add(function.getBody());
  for (const ParmVarDecl* parameter : function.parameters()) declare(*parameter);
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function)) {
    for (const Decl* member : method->getParent()->decls()) {
      if (const auto* named = dyn_cast<NamedDecl>(member)) declare(*named);
    }
    if (method->isInstance()) requireFields(*method->getParent());
  }
}

Meetings Rewriter::rewriteBody() {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function_)) {
    for (const CXXCtorInitializer* each : constructor->inits()) {
      facts_.add(each->getInit());
      if (each->isAnyMemberInitializer())
        expect(Space::Device, *each->getInit(), each->getAnyMember()->getType());
      visit(each->getInit());
    }
    refuseIf(
        llvm::any_of(llvm::make_second_range(meetings_),
                     [](const Meetings& each) { return each.block.happens || each.warp.happens; }),
        constructor->getLocation(), "it synchronises while initialising a member");
  }
  visit(function_->getBody());
  if (workbench_.refusal) return {};
  return findMeetings(*function_->getBody(), facts_, meetings_, workbench_.refusal);
}

/// Gives each array of dynamic shared memory a pointer to it. Returns the statements for those that
/// are declared outside the function.
std::vector<std::string> Rewriter::viewDynamicShared() {
  std::vector<std::string> statements;
  for (const auto& [variable, span] : dynamicShared_) {
    const std::string type = typeOfDynamicShared(*variable);
    const std::string statement =
        llvm::formatv("{0} {1} = ({0})dynamic_shared;", type, text_.legalName(variable->getName()));
    if (span) {
      edits_.replace(*span, statement);
    } else {
      statements.push_back(statement);
    }
    refuseIf(!span && declared_.contains(variable->getName().str()), variable->getLocation(),
             "it has two variables called '" + variable->getNameAsString() + "'");
  }
  return statements;
}

std::string Rewriter::typeOfDynamicShared(const VarDecl& variable) {
  const ArrayType* array = workbench_.context.getAsArrayType(variable.getType());
  const auto written =
      variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAs<ArrayTypeLoc>();
  if (refuseIf(!written || array->getElementType()->isArrayType() ||
                   array->getElementType()->isPointerType(),
               variable.getLocation(), "its dynamic shared memory is not a plain array")) {
    return "";
  }
  effects_.usesDynamicShared = true;
  noteView(Space::Threadgroup, array->getElementType());
  return "threadgroup " +
         (variable.isFileVarDecl() ? spell(array->getElementType())
                                   : render(spanOf(written.getElementLoc().getSourceRange()))) +
         "*";
}

/// Puts statements at the start of the body.
void Rewriter::addPrologue(ArrayRef<std::string> statements) {
  const size_t brace = tokenAt(function_->getBody()->getBeginLoc());
  const Margins first = text_.marginsOf({brace + 1, brace + 1});
  const std::string gap = first.startsLine ? "\n" + first.indent : " ";
  std::string text;
  for (const std::string& statement : statements) text += gap + statement;
  edits_.wrap({brace, brace}, "", text);
}

void Rewriter::rewriteSignature(const FunctionDecl& declaration, const Call& call) {
  const FunctionTypeLoc type = declaration.getFunctionTypeLoc();
  const SourceLocation location = declaration.getLocation();
  const auto* method = dyn_cast<CXXMethodDecl>(&declaration);
  if (refuseIf(
          !type || type.getTypePtr()->castAs<FunctionProtoType>()->hasTrailingReturn() ||
              (method != nullptr && (method->getRefQualifier() != RQ_None || method->isVolatile())),
          location, "a function's signature has a form that is not translated")) {
    return;
  }
  rewriteQualifier(declaration.getQualifierLoc());
  const Space result = result_ == Space::None ? Space::Device : result_;
  if (isa<CXXConversionDecl>(declaration)) {
    qualify(declaration.getNameInfo().getNamedTypeInfo()->getTypeLoc(), result);
  } else if (!isa<CXXConstructorDecl>(declaration)) {
    qualify(type.getReturnLoc(), result);
  }
  for (const auto [parameter, space] : llvm::zip(type.getParams(), call.spaces)) {
    qualify(parameter->getTypeSourceInfo()->getTypeLoc(), space, /*decays=*/true);
    if (parameter->hasInheritedDefaultArg()) continue;
    visitConstant(parameter->hasUninstantiatedDefaultArg()
                      ? parameter->getUninstantiatedDefaultArg()
                      : parameter->getInit());
  }
}

/// Returns the suffix of the name under which a text of the function is printed.
std::string Rewriter::addVersion(const std::string& text, const std::string& overload) {
  std::vector<Printed::Version>& versions = workbench_.printed.versions[pattern_];
  const auto same = llvm::find_if(versions, [&](const auto& each) { return each.text == text; });
  if (same != versions.end()) return same->suffix;
  const auto rivals =
      llvm::count_if(versions, [&](const auto& each) { return each.overload == overload; });
  versions.push_back({text, overload, rivals == 0 ? "" : "_" + std::to_string(rivals + 1)});
  refuseIf(rivals > 0 && (pattern_->getIdentifier() == nullptr ||
                          text_.mentions(pattern_->getNameAsString() + versions.back().suffix)),
           pattern_->getLocation(),
           pattern_->getNameAsString() + " needs other Metal code for each instantiation");
  return versions.back().suffix;
}

/// Overloads for long and long long, or for float and double, are the same in Metal.
void Rewriter::checkOverloads() {
  std::string signature = function_->getQualifiedNameAsString();
  for (const ParmVarDecl* parameter : function_->parameters()) {
    const QualType type = parameter->getType().getNonReferenceType();
    const QualType element(type->getPointeeOrArrayElementType(), 0);
    signature +=
        " " + (element->isBuiltinType() ? spell(type) : type.getCanonicalType().getAsString());
    if (function_->isOverloadedOperator() && !isa<CXXMethodDecl>(function_)) {
      makeStruct(type, parameter->getLocation());
      refuseIf(isHalf(type), parameter->getLocation(), "it defines an operator of half");
    }
  }
  const auto* method = dyn_cast<CXXMethodDecl>(function_);
  if (method != nullptr && method->isConst()) signature += " const";
  if (pattern_->isTemplated() || function_->getPrimaryTemplate() != nullptr) return;
  claim(signature, *pattern_);
}

Instance Rewriter::printFunction(const Call& call) {
  const FunctionDecl& function = *call.function;
  begin(function);
  if (workbench_.refusal) return {};
  object_ = call.object;
  std::set<const VarDecl*> varying;
  std::string overload = nameOf(object_);
  for (const auto [parameter, space, varies] :
       llvm::zip(function.parameters(), call.spaces, call.varies)) {
    check(parameter->getType(), parameter->getLocation());
    spaces_[parameter] = space;
    overload += " " + nameOf(space);
    if (varies) varying.insert(parameter);
  }
  check(function.getReturnType(), function.getLocation());
  refuseIf(!function.getReturnType()->isVoidType() &&
               !alwaysReturns(function.getBody(), workbench_.context),
           function.getLocation(),
           function.getNameAsString() + " may end without returning a value");
  checkOverloads();
  facts_.findVarying(std::move(varying));
  const Meetings meetings = rewriteBody();
  addPrologue(viewDynamicShared());

  std::string more;
  for (const VarDecl* variable : effects_.variables) {
    more += (function.getNumParams() == 0 && more.empty() ? "" : ", ") + parameterFor(*variable);
  }
  if (takesLanes_) {
    more += function.getNumParams() == 0 && more.empty() ? "" : ", ";
    more += "WarpLanes warp_lanes";
  }
  refuseIf(!more.empty() && !takesMoreParameters(function), function.getLocation(),
           function.getNameAsString() +
               " uses shared or device variables, and cannot take them as parameters");
  std::vector<const FunctionDecl*> declarations;
  for (const FunctionDecl* each : pattern_->redecls()) {
    const std::optional<size_t> name = text_.find(each->getLocation());
    // Clang declares an explicit specialisation twice, once with its template's signature.
    const bool isImplied = each != pattern_ && each->getLocation() == pattern_->getLocation();
    if (name && *name <= whole_.last && !each->isLocalExternDecl() && !isImplied)
      declarations.push_back(each);
  }
  for (const FunctionDecl* each : declarations) {
    requireEnclosing(*each);
    rewriteTemplateParameters(*each);
    rewriteSignature(*each, call);
    if (!workbench_.refusal) extendSignature(*each, more);
  }
  if (pattern_ != &function) rewriteSignature(function, call);
  return {printDeclarations(declarations, overload),
          result_ == Space::None ? Space::Device : result_, effects_, meetings, takesLanes_};
}

/// Adds parameters, and the address space of a method's object.
void Rewriter::extendSignature(const FunctionDecl& declaration, const std::string& parameters) {
  const Span parentheses = spanOf(declaration.getFunctionTypeLoc().getParensRange());
  if (!parameters.empty()) {
    eraseWord({parentheses.last - 1, parentheses.last - 1}, "void");
    edits_.replace(parentheses.last, parameters + ")");
  }
  const size_t last = parentheses.last + (text_.is(parentheses.last + 1, "const") ? 1 : 0);
  if (object_ != Space::None && object_ != Space::Thread)
    edits_.wrap({last, last}, "", " " + nameOf(object_));
}

/// Returns the suffix of the function's name. An explicit specialisation becomes a plain function.
std::string Rewriter::printDeclarations(ArrayRef<const FunctionDecl*> declarations,
                                        const std::string& overload) {
  if (workbench_.refusal) return "";
  const bool isSpecial = pattern_ == function_ && function_->getPrimaryTemplate() != nullptr;
  std::string suffix = addVersion(render(whole_), overload);
  if (isSpecial) {
    refuseIf(function_->getIdentifier() == nullptr || isa<CXXMethodDecl>(function_),
             function_->getLocation(),
             "it uses an explicit specialisation of a method or an operator");
    if (workbench_.refusal) return "";
    suffix = workbench_.inventName(*function_, function_->getName().str() + "_special")
                 .substr(function_->getName().size());
  }
  // Each may call those with smaller numbers, and so must follow them.
  const std::string version = llvm::formatv("{0,8} {1}", suffix, overload);
  for (const FunctionDecl* each : declarations) {
    const size_t name = tokenAt(each->getLocation());
    const size_t first = startOf(*each);
    const Span span{first, each == pattern_ ? whole_.last : text_.next(name, ";")};
    if (isSpecial) edits_.erase({first, first + 2});
    if (!suffix.empty()) {
      edits_.replace({name, tokenAt(each->getFunctionTypeLoc().getLParenLoc()) - 1},
                     each->getName().str() + suffix);
    }
    addPiece(span, render(span), Piece::Role::Whole, version);
  }
  return suffix;
}

}  // namespace smelt::translate::metal

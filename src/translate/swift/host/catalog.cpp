#include "translate/swift/host/catalog.h"

#include <clang/AST/GlobalDecl.h>
#include <llvm/ADT/SetVector.h>

#include "translate/swift/host/code.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

void collectParts(QualType type, std::set<std::string>& parts) {
  type = innermost(type);
  if (!parts.insert(nameOf(type)).second) return;
  const RecordDecl* record = type->getAsRecordDecl();
  if (!libraryClass(type).empty()) {
    if (const QualType element = typeArgument(type); !element.isNull()) {
      collectParts(element, parts);
    }
  } else if (record && record->getDefinition()) {
    for (const FieldDecl* field : record->getDefinition()->fields()) {
      collectParts(field->getType(), parts);
    }
  }
}

void noteWrite(const Expr* lvalue, Effects& effects) {
  const Root root = rootOf(lvalue);
  if (root.temporary) return;
  if (root.isLocal()) effects.locals.insert(root.variable);
  if (root.unknown) {
    forEachNode(lvalue, [&](const Stmt& node) {
      const auto* name = dyn_cast<DeclRefExpr>(&node);
      if (name && variableIn(name)) effects.locals.insert(variableIn(name));
    });
  }
  const bool own =
      root.isLocal() && !root.variable->getType()->isReferenceType() && !isObject(root.whole);
  if (!own) effects.written.add(root.whole);
}

void noteUnknown(Effects& effects) {
  effects.written.addEverything();
  effects.reached.addEverything();
  effects.acts = true;
}

/// A library may write wherever a pointer that it is given leads.
void notePointer(const Expr* argument, Effects& effects) {
  const QualType target = pointee(argument->getType());
  if (target.isNull() || target.isConstQualified()) return;
  const Expr* pointer = uncast(argument);
  if (const Expr* lvalue = addressed(pointer)) {
    noteWrite(lvalue, effects);
  } else if (const QualType type = pointee(pointer->getType()); !type.isNull()) {
    if (type->isVoidType()) effects.written.addEverything();
    effects.written.add(type);
  }
}

/// An object's life brings in its destructor and virtual methods, which no expression names.
void collectImplied(QualType type, llvm::SetVector<const NamedDecl*>& uses) {
  const CXXRecordDecl* record = innermost(type)->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isTrivial()) return;
  for (const CXXMethodDecl* method : record->methods()) {
    if (method->isVirtual() || isa<CXXDestructorDecl>(method)) uses.insert(method);
  }
  for (const FieldDecl* field : record->fields()) collectImplied(field->getType(), uses);
  for (const CXXBaseSpecifier& base : record->bases()) collectImplied(base.getType(), uses);
}

void collectUses(const Stmt& node, llvm::SetVector<const NamedDecl*>& uses) {
  if (const auto* name = dyn_cast<DeclRefExpr>(&node)) {
    uses.insert(name->getDecl());
  } else if (const auto* member = dyn_cast<MemberExpr>(&node)) {
    uses.insert(member->getMemberDecl());
  } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) {
    uses.insert(construction->getConstructor());
    collectImplied(construction->getType(), uses);
  } else if (const auto* list = dyn_cast<InitListExpr>(&node)) {
    collectImplied(list->getType(), uses);
  } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&node)) {
    uses.insert(inherited->getConstructor());
  } else if (const auto* creation = dyn_cast<CXXNewExpr>(&node)) {
    if (creation->getOperatorNew()) uses.insert(creation->getOperatorNew());
  } else if (const auto* deletion = dyn_cast<CXXDeleteExpr>(&node)) {
    if (deletion->getOperatorDelete()) uses.insert(deletion->getOperatorDelete());
    collectImplied(deletion->getDestroyedType(), uses);
  }
}

/// Whether the call may run code of the user's that its callee does not lead to.
bool callsUnseenCode(const Call& call) {
  const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
  if (isUsers(*call.callee)) return method && method->isVirtual();
  const auto isCallable = [](const Expr* argument) {
    const CXXRecordDecl* record = argument->getType()->getAsCXXRecordDecl();
    if (!record) return argument->getType()->isFunctionPointerType() && variableIn(argument);
    const auto isOperator = [](const CXXMethodDecl* each) {
      return each->getOverloadedOperator() == OO_Call;
    };
    return isUsers(*record) && !record->isLambda() && llvm::any_of(record->methods(), isOperator);
  };
  return call.owner() == "function" || llvm::any_of(call.arguments, isCallable);
}

}  // namespace

bool isMathFunction(StringRef name) {
  return isAmong(name,
                 "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp "
                 "exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot ldexp llrint llround log "
                 "log10 log1p log2 lrint lround nearbyint nextafter pow remainder rint round sin "
                 "sinh sqrt tan tanh tgamma trunc");
}

bool isAccessor(const Call& call) {
  return call.object && !isUsers(*call.callee) &&
         isAmong(call.name(), "operator[] operator* operator-> at data begin end front back value");
}

void TypeSet::add(QualType type) {
  if (wholes_.insert(nameOf(innermost(type))).second) collectParts(type, parts_);
}

void TypeSet::merge(const TypeSet& other) {
  wholes_.insert(other.wholes_.begin(), other.wholes_.end());
  parts_.insert(other.parts_.begin(), other.parts_.end());
  everything_ |= other.everything_;
}

bool TypeSet::covers(QualType type) const {
  return everything_ || parts_.contains(nameOf(innermost(type)));
}

bool TypeSet::overlaps(QualType type) const {
  std::set<std::string> parts;
  collectParts(type, parts);
  return covers(type) ||
         llvm::any_of(parts, [&](const std::string& part) { return wholes_.contains(part); });
}

bool TypeSet::coversAny(const TypeSet& other) const {
  return llvm::any_of(
      other.wholes_, [&](const std::string& type) { return everything_ || parts_.contains(type); });
}

void Effects::merge(const Effects& other) {
  locals.insert(other.locals.begin(), other.locals.end());
  written.merge(other.written);
  reached.merge(other.reached);
  acts |= other.acts;
  ends |= other.ends;
  usesGpu |= other.usesGpu;
}

Catalog::Catalog(const std::vector<const ASTContext*>& units, std::set<const ASTContext*> linked)
    : linked_(std::move(linked)) {
  for (const ASTContext* unit : units) {
    units_.emplace(unit, units_.size());
    manglers_[unit].reset(const_cast<ASTContext*>(unit)->createMangleContext());
    collect(*unit->getTranslationUnitDecl());
  }
}

void Catalog::collect(const DeclContext& scope) {
  for (const Decl* declaration : scope.decls()) {
    if (!isUsers(*declaration) || declaration->isTemplated()) {
      const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration);
      if (!pattern || !isUsers(*pattern)) continue;
      for (const FunctionDecl* instance : pattern->specializations()) {
        const bool asked =
            instance->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
        if (asked && runsOnHost(*instance)) roots_.push_back(&definitionOf(*instance));
      }
    } else if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      if (!function->doesThisDeclarationHaveABody() || !runsOnHost(*function)) continue;
      const bool offered = function->isExternallyVisible() && !function->isInlined();
      const FunctionDecl& definition = definitionOf(*function);
      if (offered || function->hasAttr<ConstructorAttr>() || function->hasAttr<DestructorAttr>()) {
        roots_.push_back(&definition);
      }
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      if (!variable->isThisDeclarationADefinition() || isOnDevice(*variable)) continue;
      roots_.push_back(&definitionOf(*variable));
    } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration)) {
      collect(*cast<DeclContext>(declaration));
    }
  }
}

const std::string& Catalog::keyOf(const NamedDecl& declaration) {
  if (!keys_.contains(&declaration)) keys_[&declaration] = makeKey(declaration);
  return keys_[&declaration];
}

std::string Catalog::makeKey(const NamedDecl& declaration) {
  const ASTContext& context = declaration.getASTContext();
  MangleContext& mangler = *manglers_.at(&context);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  std::string key;
  llvm::raw_string_ostream out(key);
  if (const auto* field = dyn_cast<FieldDecl>(&declaration)) {
    return keyOf(*field->getParent()) + "." + field->getNameAsString();
  }
  if (variable && variable->isLocalVarDeclOrParm()) {
    out << variable;
  } else if (const auto* tag = dyn_cast<TagDecl>(&declaration)) {
    mangler.mangleCanonicalTypeName(context.getCanonicalTagType(tag), out);
  } else if (!isa<FunctionDecl, VarDecl>(declaration) ||
             !mangler.shouldMangleDeclName(&declaration)) {
    out << declaration.getQualifiedNameAsString();
  } else if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&declaration)) {
    mangler.mangleName(GlobalDecl(constructor, Ctor_Complete), out);
  } else if (const auto* destructor = dyn_cast<CXXDestructorDecl>(&declaration)) {
    mangler.mangleName(GlobalDecl(destructor, Dtor_Complete), out);
  } else if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    mangler.mangleName(GlobalDecl(function), out);
  } else {
    mangler.mangleName(GlobalDecl(variable), out);
  }
  // Without -rdc each unit has its own device variables, whatever their linkage.
  const bool isUnitsOwn = variable && isOnDevice(*variable) && !linked_.contains(&context);
  if (declaration.isExternallyVisible() && !isUnitsOwn) return key;
  // Each unit has its own copy of a header's constant, and one of them serves for all.
  const bool constant = variable && variable->getType().isConstQualified() &&
                        variable->getType()->isArithmeticType() && !isOnDevice(*variable) &&
                        variable->getInit() && !variable->getInit()->isValueDependent() &&
                        variable->evaluateValue();
  if (constant)
    return key + "=" + variable->evaluateValue()->getAsString(context, variable->getType());
  return key + "@" + std::to_string(units_.at(&context));
}

const FunctionDecl& Catalog::definitionOf(const FunctionDecl& function) {
  const FunctionDecl* own = nullptr;
  if (!function.hasBody(own)) own = nullptr;
  const std::string& key = keyOf(function);
  if (own) definitions_.emplace(key, own);
  const auto found = definitions_.find(key);
  return found == definitions_.end() ? *function.getFirstDecl()
                                     : *cast<FunctionDecl>(found->second);
}

const VarDecl& Catalog::definitionOf(const VarDecl& variable) {
  if (variable.isLocalVarDeclOrParm() && !variable.isLocalExternDecl())
    return *variable.getFirstDecl();
  const VarDecl* own = variable.getInitializingDeclaration();
  const std::string& key = keyOf(variable);
  if (own) definitions_.emplace(key, own);
  const auto found = definitions_.find(key);
  return found == definitions_.end() ? *variable.getFirstDecl() : *cast<VarDecl>(found->second);
}

const std::vector<const NamedDecl*>& Catalog::usesOf(const NamedDecl& definition) {
  const auto [entry, isNew] = uses_.try_emplace(&definition);
  if (!isNew) return entry->second;
  llvm::SetVector<const NamedDecl*> named;
  const auto visit = [&](const Stmt& node) { collectUses(node, named); };
  if (const auto* function = dyn_cast<FunctionDecl>(&definition)) {
    forEachNode(*function, visit);
  } else {
    forEachNode(cast<VarDecl>(definition).getInit(), visit);
  }
  for (const NamedDecl* use : named) {
    if (use->isTemplated()) continue;
    if (const auto* function = dyn_cast<FunctionDecl>(use)) {
      if (runsOnHost(*function)) entry->second.push_back(&definitionOf(*function));
    } else if (const auto* variable = dyn_cast<VarDecl>(use)) {
      if (variable->hasGlobalStorage() && !isOnDevice(*variable)) {
        entry->second.push_back(&definitionOf(*variable));
      }
    }
  }
  return entry->second;
}

void Catalog::note(const Stmt& node, Direct& direct) {
  Effects& effects = direct.effects;
  const auto* expression = dyn_cast<Expr>(&node);
  if (!expression || expression->getType().isNull() || expression->isTypeDependent()) return;
  const std::optional<Call> call = asCall(node);
  if (expression->isLValue() && !expression->getType()->isFunctionType() && !isa<FullExpr>(node) &&
      (!call || isAccessor(*call))) {
    const Root root = rootOf(expression);
    const bool constant = root.variable && root.variable->getType().isConstQualified();
    const bool named = root.isLocal() || root.self || root.temporary || root.unknown;
    if (!named && !constant && !isObject(root.whole)) {
      effects.reached.add(root.whole);
    }
  }
  const CXXRecordDecl* record = expression->getType()->getAsCXXRecordDecl();
  if (record && record->isLambda()) direct.callees.insert(record->getLambdaCallOperator());
  // Destructors run with no call, and so do the functions that a library is handed.
  llvm::SetVector<const NamedDecl*> uses;
  collectUses(node, uses);
  for (const NamedDecl* use : uses) {
    const auto* function = dyn_cast<FunctionDecl>(use);
    if (function && isUsers(*function) && runsOnHost(*function) && !function->isTrivial() &&
        !function->isTemplated()) {
      direct.callees.insert(&definitionOf(*function));
    }
  }

  if (const auto* binary = dyn_cast<BinaryOperator>(&node)) {
    if (binary->isAssignmentOp()) noteWrite(binary->getLHS(), effects);
  } else if (const auto* unary = dyn_cast<UnaryOperator>(&node)) {
    if (unary->isIncrementDecrementOp()) noteWrite(unary->getSubExpr(), effects);
  } else if (call) {
    noteCall(*call, direct);
  } else if (isa<CallExpr>(node)) {
    noteUnknown(effects);
  }
  effects.ends |= isa<CXXThrowExpr>(node);
}

void Catalog::noteCall(const Call& call, Direct& direct) {
  Effects& effects = direct.effects;
  if (call.callee->isTemplated()) return;
  const FunctionDecl& callee = definitionOf(*call.callee);
  const bool seen = isUsers(callee) && runsOnHost(callee) && !callee.isTrivial();
  if ((seen && !callee.hasBody()) || callsUnseenCode(call)) noteUnknown(effects);
  if (seen) direct.callees.insert(&callee);
  effects.ends |= callee.isNoReturn();

  const std::string name = call.name();
  const bool computes = name.starts_with("make_") || isMathFunction(name) ||
                        isMathFunction(StringRef(name).drop_back());
  const bool isCall = callee.isExternC() || isFromToolkit(callee) || !runsOnHost(callee);
  effects.acts |= !seen && !computes && !isa<CXXMethodDecl>(callee) && isCall;
  effects.usesGpu |= !seen && (!runsOnHost(callee) || name.starts_with("cu"));
  effects.acts |= !seen && isAmong(name, "operator<< now");

  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  if (call.object && method && !method->isConst() && !isAccessor(call) &&
      !(seen && isObject(call.objectType()))) {
    if (!call.object->getType()->isPointerType())
      noteWrite(call.object, effects);
    else
      effects.written.add(call.objectType());
  }
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (index < callee.getNumParams() &&
        isMutableReference(callee.getParamDecl(index)->getType())) {
      noteWrite(argument, effects);
    }
    if (!seen) notePointer(argument, effects);
  }
}

Effects Catalog::withCallees(Direct direct) {
  std::set<const FunctionDecl*> done;
  while (!direct.callees.empty()) {
    const FunctionDecl* callee = direct.callees.extract(direct.callees.begin()).value();
    if (!done.insert(callee).second) continue;
    Direct inner;
    if (const auto known = effects_.find(callee); known != effects_.end()) {
      inner.effects = known->second;
    } else {
      forEachNode(*callee, [&](const Stmt& node) { note(node, inner); });
    }
    // Only a lambda can write its caller's variables by name.
    std::erase_if(inner.effects.locals,
                  [&](const VarDecl* local) { return local->getDeclContext() == callee; });
    direct.effects.merge(inner.effects);
    direct.callees.merge(inner.callees);
  }
  return direct.effects;
}

Effects Catalog::effectsOf(const Stmt* code) {
  Direct direct;
  forEachNode(code, [&](const Stmt& node) { note(node, direct); });
  return withCallees(std::move(direct));
}

const Effects& Catalog::effectsOf(const FunctionDecl& function) {
  if (!effects_.contains(&function)) {
    Effects effects = withCallees({.callees = {&function}});
    effects_[&function] = std::move(effects);
  }
  return effects_[&function];
}

}  // namespace smelt::translate::swift

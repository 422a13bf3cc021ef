// Calls of the user's functions.
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

/// A call or a construction, taken apart.
struct Operands {
  const FunctionDecl* callee = nullptr;
  const Expr* object = nullptr;
  ArrayRef<const Expr*> arguments;
};

Operands operandsOf(const Expr& expression) {
  if (const auto* made = dyn_cast<CXXConstructExpr>(&expression)) {
    return {made->getConstructor(), nullptr, {made->getArgs(), made->getNumArgs()}};
  }
  const auto* call = dyn_cast<CallExpr>(&expression);
  if (call == nullptr) return {};
  Operands operands{call->getDirectCallee(), nullptr, {call->getArgs(), call->getNumArgs()}};
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(call)) {
    operands.object = member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(operands.callee)) {
    operands.object = operands.arguments.consume_front();
  }
  return operands;
}

bool isOfLambda(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method != nullptr && method->getParent()->isLambda();
}

/// Whether an argument may lie in thread memory without its type saying so, as a temporary and a
/// member of `this` do.
bool hasImpliedSpace(const Stmt* argument) {
  const auto* name = dyn_cast_or_null<DeclRefExpr>(argument);
  if (name != nullptr && isa<ParmVarDecl>(name->getDecl())) {
    const QualType target = name->getDecl()->getType()->getPointeeType();
    return !target.isNull() &&
           isa_and_nonnull<ClassTemplateSpecializationDecl>(target->getAsCXXRecordDecl());
  }
  return isa_and_nonnull<CXXThisExpr, MaterializeTemporaryExpr>(argument) ||
         (argument != nullptr && llvm::any_of(argument->children(), hasImpliedSpace));
}

/// Whether a call that leaves out its default arguments would fit both.
bool differOnlyInDefaults(const Call& one, const Call& other) {
  return one.function == other.function && one.object == other.object &&
         one.spaces != other.spaces &&
         std::equal(one.spaces.begin(),
                    one.spaces.begin() + one.function->getMinRequiredArguments(),
                    other.spaces.begin());
}

}  // namespace

const Instance& Rewriter::instanceFor(const Expr& call) {
  static const Instance none{.result = Space::Thread};
  const auto [callee, object, arguments] = operandsOf(call);
  const SourceLocation location = call.getExprLoc();
  if (workbench_.refusal || callee == nullptr || isFromSystem(*callee) || isOfLambda(*callee))
    return none;
  const std::string name = callee->getNameAsString();
  Call key{.function = callee->getDefinition()};
  if (refuseIf(key.function == nullptr, location,
               "it calls " + name + ", which another file defines") ||
      refuseIf(callee->isVariadic(), location, "it calls " + name + ", which is variadic") ||
      refuseIf(llvm::is_contained(workbench_.callers, key.function), location,
               name + " is recursive")) {
    return none;
  }
  if (isa<CXXConstructorDecl>(callee)) key.object = Space::Thread;
  if (object != nullptr) {
    const QualType type = object->getType();
    key.object = targetOf(
        *object, type->isPointerType() ? type : workbench_.context.getLValueReferenceType(type));
  }
  for (const auto [argument, parameter] : llvm::zip(arguments, callee->parameters())) {
    const Space space = targetOf(*argument, parameter->getType());
    key.spaces.push_back(space == Space::None ? Space::Device : space);
    key.varies.push_back(facts_.varies(*argument));
  }
  auto& instances = workbench_.printed.instances;
  if (!instances.contains(key) && !workbench_.refusal) {
    const auto isRival = [&](const auto& each) { return differOnlyInDefaults(each.first, key); };
    refuseIf(llvm::any_of(instances, isRival), location,
             "an optional parameter of " + name + " leads to more than one kind of memory");
    workbench_.callers.push_back(key.function);
    instances[key] = Rewriter(workbench_).printFunction(key);
    workbench_.callers.pop_back();
  }
  return instances[key];
}

void Rewriter::rewriteCall(const CallExpr& call) {
  const auto [callee, object, arguments] = operandsOf(call);
  const SourceLocation location = call.getExprLoc();
  if (refuseIf(callee == nullptr || isa<CUDAKernelCallExpr>(call), location,
               "it calls through a pointer"))
    return;
  if (isPlainCopy(call)) {
    refuseIf(placeOf(*object) == Space::Mixed, location,
             "an assignment may go to more than one kind of memory");
    visit(object);
    return visit(arguments.front());
  }
  if (isFromSystem(*callee)) return rewriteLibraryCall(call, *callee);
  if (isOfLambda(*callee)) return rewriteLambdaCall(call);

  const Instance& instance = instanceFor(call);
  if (workbench_.refusal) return;
  dependOn(*writtenFormOf(callee->getDefinition()));
  const Expr& name = *call.getCallee()->IgnoreParenImpCasts();
  const bool isSpecial = callee->getTemplateSpecializationKind() == TSK_ExplicitSpecialization &&
                         callee->getPrimaryTemplate() != nullptr;
  // It becomes a plain function, which a template cannot find as it is instantiated.
  refuseIf(isSpecial && function_ != nullptr &&
               tokenAt(callee->getFirstDecl()->getLocation()) > whole_.last,
           location, "a template calls a specialisation that is declared after it");
  if (!instance.suffix.empty()) {
    const size_t token = tokenAt(name.getExprLoc());
    edits_.replace({token, isSpecial ? spanOf(name).last : token},
                   callee->getName().str() + instance.suffix);
  }
  if (!isSpecial && callee->getPrimaryTemplate() != nullptr) helpDeduction(call, arguments);
  if (const auto* member = dyn_cast<MemberExpr>(&name)) {
    rewriteMemberAccess(*member);
  } else if (!isa<CXXOperatorCallExpr>(call) && !isSpecial) {
    rewriteReference(cast<DeclRefExpr>(name));
  }
  visit(object);
  finishCall(call, arguments, instance);
}

/// Clang cannot deduce T for `thread T&` from an argument whose address space is only implied.
void Rewriter::helpDeduction(const CallExpr& call, ArrayRef<const Expr*> arguments) {
  const FunctionDecl& callee = *call.getDirectCallee();
  const FunctionDecl& generic = *callee.getPrimaryTemplate()->getTemplatedDecl();
  bool isNeeded = false;
  for (const auto [argument, parameter] : llvm::zip(arguments, generic.parameters())) {
    const QualType target = parameter->getType()->getPointeeType();
    isNeeded |= !target.isNull() && target->getBaseElementTypeUnsafe()->isTemplateTypeParmType() &&
                targetOf(*argument, parameter->getType()) == Space::Thread &&
                hasImpliedSpace(argument);
  }
  const auto* name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  const ArrayRef<TemplateArgument> all = callee.getTemplateSpecializationArgs()->asArray();
  if (!isNeeded || (name != nullptr && name->getNumTemplateArgs() == all.size())) return;
  if (refuseIf(name == nullptr || name->hasExplicitTemplateArgs() || call.usesADL() ||
                   isa<CXXOperatorCallExpr>(call),
               call.getExprLoc(), "a template deduces a type from a temporary or a member")) {
    return;
  }
  edits_.wrap(spanOf(*name), "", spell(all));
}

/// Overloads for several address spaces would all accept a temporary that a conversion makes, so
/// the conversion is written out.
void Rewriter::visitArgument(const Expr& argument) {
  const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(&argument);
  const QualType type = argument.getType().getUnqualifiedType();
  if (temporary == nullptr || type->isPointerType()) return visit(&argument);
  const Expr& value = *temporary->getSubExpr();
  const Expr& written = *value.IgnoreImplicit();
  const bool constructs = isa<CXXConstructExpr>(written) && !isa<CXXTemporaryObjectExpr>(written);
  if ((constructs || isa<InitListExpr>(written)) && text_.is(spanOf(written).first, "{")) {
    edits_.wrap(spanOf(written), spell(type));
  } else if (constructs || builtinIn(*written.IgnoreParens()) != nullptr) {
    wrap(value, spell(type));  // Metal's threadIdx.x is a lane of a variable, and no mere value.
  } else if (type->isBuiltinType()) {
    convert(value, type);
  }
  visit(&argument);
}

void Rewriter::finishCall(const Expr& call, ArrayRef<const Expr*> arguments,
                          const Instance& instance) {
  for (const Expr* argument : arguments) {
    // It must choose among overloads for several address spaces.
    if (argument->getType()->isPointerType() && !isa<CXXDefaultArgExpr>(argument) &&
        spaceOf(*argument) == Space::None) {
      edits_.wrap(spanOf(*argument), "(" + spell(argument->getType()) + ")");
    }
    visitArgument(*argument);
  }
  std::string more;
  for (const VarDecl* variable : instance.effects.variables) {
    pass(*variable, call.getExprLoc());
    more += (arguments.empty() && more.empty() ? "" : ", ") + nameOfPassed(*variable);
  }
  if (instance.takesLanes) more += (arguments.empty() && more.empty() ? "" : ", ") + lanesAt(call);
  if (!more.empty()) edits_.replace(spanOf(call).last, more + ")");
  effects_.add(instance.effects);
  meetings_[&call] = instance.meetings;
}

void Rewriter::rewriteLambdaCall(const CallExpr& call) {
  const auto [callee, object, arguments] = operandsOf(call);
  if (refuseIf(object == nullptr || callee->getOverloadedOperator() != OO_Call, call.getExprLoc(),
               "it converts a lambda to a pointer")) {
    return;
  }
  refuseIf(placeOf(*object) != Space::Thread, call.getExprLoc(), "it keeps a lambda in memory");
  visit(object);
  for (const auto [argument, parameter] : llvm::zip(arguments, callee->parameters())) {
    const QualType type = parameter->getType();
    expect(type->isReferenceType() ? Space::Thread : Space::Device, *argument, type);
    visit(argument);
  }
}

void Rewriter::rewriteConstruction(const CXXConstructExpr& made) {
  const CXXConstructorDecl& constructor = *made.getConstructor();
  if (const auto* written = dyn_cast<CXXTemporaryObjectExpr>(&made)) {
    rewriteType(written->getTypeSourceInfo()->getTypeLoc());
  }
  if (isPlainCopy(made)) {
    // A tile's class has bases in CUDA's header alone.
    return visit(isFromSystem(constructor) ? made.getArg(0)->IgnoreImpCasts() : made.getArg(0));
  }
  if (isFromSystem(constructor)) return rewriteLibraryConstruction(made);

  if (constructor.isDefaulted()) {
    for (const CXXCtorInitializer* each : constructor.inits()) {
      if (const auto* part = dyn_cast<CXXConstructExpr>(each->getInit()))
        rewriteConstruction(*part);
    }
    return;
  }
  for (const Expr* argument : made.arguments()) {
    if (made.isListInitialization()) keepFromNarrowing(*argument);
  }
  finishCall(made, operandsOf(made).arguments, instanceFor(made));
}

void Rewriter::pass(const VarDecl& variable, SourceLocation location) {
  refuseIf(function_ == nullptr || !capturesAll_, location,
           "it uses '" + variable.getNameAsString() + "' where that cannot be passed to");
  refuseIf(variable.hasAttr<HIPManagedAttr>(), location, "it uses a __managed__ variable");
  refuseIf(variable.isStaticDataMember() || isa<VarTemplateSpecializationDecl>(variable), location,
           "it uses a device variable of a class or a template");
  check(variable.getType(), location, /*isInMemory=*/true);
  effects_.variables.insert(&variable);
}

/// An expression for the lanes that make a call. Only where threads may have parted must it ask.
std::string Rewriter::lanesAt(const Expr& call) {
  if (function_ != nullptr && facts_.isReachedByAll(call, *function_->getBody())) {
    if (function_->hasAttr<CUDAGlobalAttr>()) return "WarpLanes::all()";
    takesLanes_ = takesMoreParameters(*function_);
    if (takesLanes_) return "warp_lanes";
  }
  return "WarpLanes::active()";
}

}  // namespace smelt::translate::metal

// Infers address spaces. A local pointer has the space of whatever is assigned to it, a parameter
// that of its argument, and a pointer that is kept in memory must point to device memory.
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

Space join(Space a, Space b) {
  if (a == Space::None || a == b) return b;
  return b == Space::None ? a : Space::Mixed;
}

const VarDecl* localPointerIn(const Expr& lvalue) {
  const VarDecl* variable = variableIn(lvalue);
  const bool isLocal =
      variable && variable->hasLocalStorage() && variable->getType()->isPointerType();
  return isLocal ? variable : nullptr;
}

/// The operand whose value or place an expression has, if there is one.
const Expr* passedOn(const Expr& expression) {
  if (const auto* inner = dyn_cast<ParenExpr>(&expression)) return inner->getSubExpr();
  if (const auto* inner = dyn_cast<FullExpr>(&expression)) return inner->getSubExpr();
  if (const auto* inner = dyn_cast<CXXDefaultArgExpr>(&expression)) return inner->getExpr();
  if (const auto* step = dyn_cast<UnaryOperator>(&expression)) {
    return step->isIncrementDecrementOp() || step->getOpcode() == UO_Plus ? step->getSubExpr()
                                                                          : nullptr;
  }
  if (const auto* operation = dyn_cast<BinaryOperator>(&expression)) {
    const bool isLeft =
        operation->isAssignmentOp() ||
        (!operation->isCommaOp() && operation->getLHS()->getType()->isPointerType());
    return isLeft ? operation->getLHS() : operation->getRHS();
  }
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&expression);
  const bool isBuiltIn = call != nullptr && call->isGLValue() &&
                         call->getDirectCallee() != nullptr &&
                         (isPlainCopy(*call) || isFromSystem(*call->getDirectCallee()));
  return isBuiltIn ? call->getArg(0) : nullptr;
}

/// What type-based alias analysis tells apart. Characters and vectors alias all.
const Type* aliasClassOf(QualType type, const ASTContext& context) {
  type = context.getBaseElementType(type).getCanonicalType().getUnqualifiedType();
  if (type->isVoidType() || type->isCharType()) return nullptr;
  if (type->isIntegerType() && !type->isBooleanType() && !type->isEnumeralType()) {
    return context.getIntTypeForBitwidth(context.getTypeSize(type), 1)
        .getCanonicalType()
        .getTypePtr();
  }
  return type.getTypePtr();
}

void addScalars(QualType type, const ASTContext& context, std::set<const Type*>& scalars) {
  const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (record == nullptr || isHalf(context.getBaseElementType(type))) {
    if (const Type* scalar = aliasClassOf(type, context)) scalars.insert(scalar);
    return;
  }
  for (const FieldDecl* field : record->fields()) addScalars(field->getType(), context, scalars);
}

}  // namespace

std::set<const Type*> scalarsOf(QualType type, const ASTContext& context) {
  std::set<const Type*> scalars;
  addScalars(type, context, scalars);
  return scalars;
}

std::string nameOf(Space space) {
  const char* names[] = {"device", "thread", "device", "threadgroup", "constant", ""};
  return names[static_cast<size_t>(space)];
}

bool isDeviceVariable(const VarDecl& variable) {
  const auto isWritten = [](const Attr* each) {
    return isa<CUDADeviceAttr, CUDAConstantAttr>(each) && !each->isImplicit();
  };
  const bool isNumber = variable.getType().isConstQualified() &&
                        variable.getType()->isScalarType() &&
                        variable.hasConstantInitialization() && !holdsPointer(variable.getType());
  return variable.isFileVarDecl() && !variable.isConstexpr() && !isNumber &&
         !variable.hasAttr<CUDASharedAttr>() && llvm::any_of(variable.attrs(), isWritten);
}

bool isDynamicShared(const VarDecl& variable) {
  return variable.hasAttr<CUDASharedAttr>() && variable.hasExternalStorage();
}

void Effects::add(const Effects& other) {
  variables.insert_range(other.variables);
  usesDynamicShared |= other.usesDynamicShared;
  followsPointers |= other.followsPointers;
  views.insert(other.views.begin(), other.views.end());
  reads.insert(other.reads.begin(), other.reads.end());
  writes.insert(other.writes.begin(), other.writes.end());
}

/// None for a null pointer. An lvalue stands for the pointer that it holds.
Space Rewriter::spaceOf(const Expr& pointer) {
  if (pointer.getType()->isNullPtrType()) return Space::None;
  if (const Expr* operand = passedOn(pointer)) return spaceOf(*operand);
  if (const auto* choice = dyn_cast<ConditionalOperator>(&pointer)) {
    return join(spaceOf(*choice->getTrueExpr()), spaceOf(*choice->getFalseExpr()));
  }
  if (const auto* cast = dyn_cast<CastExpr>(&pointer)) {
    const CastKind kind = cast->getCastKind();
    if (kind == CK_NullToPointer) return Space::None;
    if (kind == CK_ArrayToPointerDecay) return placeOf(*cast->getSubExpr());
    return kind == CK_IntegralToPointer ? Space::Device : spaceOf(*cast->getSubExpr());
  }
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(&pointer)) {
    return spaceOf(*temporary->getSubExpr());
  }
  if (const VarDecl* variable = localPointerIn(pointer)) return spaceOf(*variable);
  if (pointer.isGLValue()) return Space::Device;
  if (const auto* address = dyn_cast<UnaryOperator>(&pointer))
    return placeOf(*address->getSubExpr());
  if (const auto* list = dyn_cast<InitListExpr>(&pointer)) {
    return list->getNumInits() == 0 ? Space::None : spaceOf(*list->getInit(0));
  }
  if (isa<CXXThisExpr>(pointer)) return object_;
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXDefaultInitExpr>(pointer)) {
    return Space::None;
  }
  return instanceFor(pointer).result;
}

/// Of what a local pointer or reference points to. Each assignment is checked against it later.
Space Rewriter::spaceOf(const VarDecl& variable) {
  const auto [known, isNew] = spaces_.try_emplace(&variable, Space::None);
  if (!isNew) return known->second;
  Space space =
      variable.hasInit() ? targetOf(*variable.getInit(), variable.getType()) : Space::None;
  for (const DeclRefExpr* reference : facts_.referencesTo(variable)) {
    const auto* store = dyn_cast_or_null<BinaryOperator>(facts_.userOf(*reference));
    if (space == Space::None && store != nullptr && store->getOpcode() == BO_Assign) {
      space = spaceOf(*store->getRHS());
    }
  }
  return known->second = space == Space::None ? Space::Device : space;
}

Space Rewriter::placeOf(const Expr& lvalue) {
  if (!lvalue.isGLValue() || isa<MaterializeTemporaryExpr>(lvalue)) return Space::Thread;
  if (const Expr* operand = passedOn(lvalue)) return placeOf(*operand);
  if (const auto* choice = dyn_cast<ConditionalOperator>(&lvalue)) {
    return join(placeOf(*choice->getTrueExpr()), placeOf(*choice->getFalseExpr()));
  }
  if (const auto* cast = dyn_cast<CastExpr>(&lvalue)) return placeOf(*cast->getSubExpr());
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(&lvalue))
    return spaceOf(*element->getBase());
  if (const auto* target = dyn_cast<UnaryOperator>(&lvalue)) return spaceOf(*target->getSubExpr());
  if (const auto* member = dyn_cast<MemberExpr>(&lvalue)) {
    if (const auto* shared = dyn_cast<VarDecl>(member->getMemberDecl())) return placeOf(*shared);
    return member->isArrow() ? spaceOf(*member->getBase()) : placeOf(*member->getBase());
  }
  if (const VarDecl* variable = variableIn(lvalue)) return placeOf(*variable);
  return instanceFor(lvalue).result;
}

Space Rewriter::placeOf(const VarDecl& variable) {
  if (variable.hasAttr<CUDASharedAttr>()) return Space::Threadgroup;
  if (isDeviceVariable(variable)) return Space::Device;
  if (variable.isFileVarDecl() || inArguments_.contains(&variable)) return Space::Constant;
  return variable.getType()->isReferenceType() ? spaceOf(variable) : Space::Thread;
}

/// The space that something of `type` points or refers to, if it is given `value`.
Space Rewriter::targetOf(const Expr& value, QualType type) {
  if (!type->isPointerType() && !type->isReferenceType()) return Space::None;
  const Space space = type->isPointerType() ? spaceOf(value) : placeOf(value);
  refuseIf(space == Space::Mixed, value.getExprLoc(),
           "a pointer or a reference may lead to more than one kind of memory");
  if (type->isReferenceType()) expect(Space::Device, value, value.getType());
  return space;
}

void Rewriter::expect(Space space, const Expr& value, QualType type) {
  const Space found = targetOf(value, type);
  refuseIf(found != Space::None && found != space, value.getExprLoc(),
           "a pointer to " + nameOf(found) + " memory goes where one to " + nameOf(space) +
               " memory does");
}

void Rewriter::expectStored(const Expr& lvalue, const Expr& value) {
  if (lvalue.getType()->isPointerType()) expect(spaceOf(lvalue), value, lvalue.getType());
}

void Rewriter::noteView(Space space, QualType type) {
  const std::optional<Vector> vector = vectorOf(workbench_.context.getBaseElementType(type));
  if (vector && !(vector->isNative && vector->count == 3)) {
    effects_.views.emplace(space, nullptr);
  } else {
    effects_.views.emplace(space, aliasClassOf(type, workbench_.context));
  }
}

void Rewriter::noteAccess(const Expr& lvalue) {
  const Use use = facts_.useOf(lvalue);
  if (use == Use::Escape) return;
  for (const Type* scalar : scalarsOf(lvalue.getType(), workbench_.context)) {
    (use == Use::Read ? effects_.reads : effects_.writes).emplace(placeOf(lvalue), scalar);
  }
}

/// nvcc lets memory be written as one type and used as another. Metal assumes that it never is.
void Rewriter::checkAliasing(SourceLocation location) {
  const auto scalars = [&](const Type* type) {
    return scalarsOf(QualType(type, 0), workbench_.context);
  };
  const auto isIn = [&](const Effects::Types& accesses, Space space, const Type* type) {
    return llvm::any_of(scalars(type),
                        [&](const Type* each) { return accesses.contains({space, each}); });
  };
  for (const auto& [space, written] : effects_.views) {
    for (const auto& [otherSpace, used] : effects_.views) {
      if (space != otherSpace || written == used || written == nullptr || used == nullptr) continue;
      const bool isPart =
          written->isRecordType() != used->isRecordType() && scalars(written) == scalars(used);
      const bool isUsed = isIn(effects_.reads, space, used) || isIn(effects_.writes, space, used);
      refuseIf(
          !isPart && isUsed && (space == Space::Thread || isIn(effects_.writes, space, written)),
          location,
          "it casts pointers so that " + nameOf(space) +
              " memory may be written as one type and used as another");
    }
  }
}

}  // namespace smelt::translate::metal

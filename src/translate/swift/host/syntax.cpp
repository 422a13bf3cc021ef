#include "translate/swift/host/syntax.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/Path.h>

#include "translate/swift/host/code.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// The one operand of a node that only marks it.
const Expr* wrapped(const Expr* expression) {
  if (const auto* node = dyn_cast<ParenExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<FullExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<CXXBindTemporaryExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<MaterializeTemporaryExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<CXXDefaultArgExpr>(expression)) return node->getExpr();
  if (const auto* node = dyn_cast<CXXDefaultInitExpr>(expression)) return node->getExpr();
  if (const auto* node = dyn_cast<CXXRewrittenBinaryOperator>(expression)) {
    return node->getSemanticForm();
  }
  if (const auto* node = dyn_cast<DeclRefExpr>(expression)) {
    const auto* binding = dyn_cast<BindingDecl>(node->getDecl());
    return binding ? binding->getBinding() : nullptr;
  }
  if (const auto* node = dyn_cast<InitListExpr>(expression)) {
    return node->isSemanticForm() && node->isTransparent() ? node->getInit(0) : nullptr;
  }
  const auto* conversion = dyn_cast<CastExpr>(expression);
  if (!conversion) return nullptr;
  const CastKind kind = conversion->getCastKind();
  const bool marks =
      kind == CK_NoOp || kind == CK_ConstructorConversion || kind == CK_UserDefinedConversion;
  return marks ? conversion->getSubExpr() : nullptr;
}

PrintingPolicy plainPolicy() {
  LangOptions options;
  options.CPlusPlus = true;
  options.Bool = true;
  PrintingPolicy policy(options);
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  return policy;
}

/// Visits what the clauses of an OpenMP pragma run, such as the making of private copies.
class ClauseVisitor : public DynamicRecursiveASTVisitor {
 public:
  ClauseVisitor(const Stmt& pragma, llvm::function_ref<void(const Stmt&)> visit)
      : pragma_(pragma), visit_(visit) {}

  bool TraverseStmt(Stmt* node) override {
    if (node == &pragma_) return DynamicRecursiveASTVisitor::TraverseStmt(node);
    if (isa_and_nonnull<Expr, DeclStmt>(node)) visitAll(node);
    return true;
  }

 private:
  void visitAll(const Stmt* code) {
    forEachNode(code, [&](const Stmt& node) {
      visit_(node);
      if (const auto* opaque = dyn_cast<OpaqueValueExpr>(&node)) visitAll(opaque->getSourceExpr());
      const auto* name = dyn_cast<DeclRefExpr>(&node);
      if (!name || !seen_.insert(name->getDecl()).second) return;
      if (const auto* reduction = dyn_cast<OMPDeclareReductionDecl>(name->getDecl())) {
        visitAll(reduction->getCombiner());
        visitAll(reduction->getInitializer());
      } else if (const VarDecl* copy = variableIn(name); copy && copy->isImplicit()) {
        visitAll(copy->getInit());
      }
    });
  }

  const Stmt& pragma_;
  llvm::function_ref<void(const Stmt&)> visit_;
  llvm::SmallPtrSet<const Decl*, 8> seen_;
};

}  // namespace

void forEachNode(const Stmt* root, llvm::function_ref<void(const Stmt&)> visit) {
  if (!root) return;
  visit(*root);
  if (isa<UnaryExprOrTypeTraitExpr>(root)) return;
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(root)) {
    forEachNode(wrapped(cast<Expr>(root)), visit);
  } else if (const auto* list = dyn_cast<InitListExpr>(root)) {
    forEachNode(list->getArrayFiller(), visit);
  } else if (const auto* region = dyn_cast<CapturedStmt>(root)) {
    forEachNode(region->getCapturedStmt(), visit);
  } else if (isa<OMPExecutableDirective>(root)) {
    ClauseVisitor(*root, visit).TraverseStmt(const_cast<Stmt*>(root));
  }
  for (const Stmt* child : root->children()) forEachNode(child, visit);
}

void forEachNode(const FunctionDecl& function, llvm::function_ref<void(const Stmt&)> visit) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer* initializer : constructor->inits()) {
      forEachNode(initializer->getInit(), visit);
    }
  }
  forEachNode(function.getBody(), visit);
}

bool anyNode(const Stmt* root, llvm::function_ref<bool(const Stmt&)> test) {
  bool found = false;
  forEachNode(root, [&](const Stmt& node) { found = found || test(node); });
  return found;
}

const Expr* bare(const Expr* expression) {
  while (const Expr* inner = wrapped(expression)) expression = inner;
  return expression;
}

const Expr* uncast(const Expr* expression) {
  const auto* conversion = dyn_cast<CastExpr>(bare(expression));
  const bool skips = conversion && conversion->getCastKind() == CK_BitCast;
  return skips ? uncast(conversion->getSubExpr()) : bare(expression);
}

const VarDecl* variableIn(const Expr* expression) {
  const auto* name = dyn_cast<DeclRefExpr>(bare(expression)->IgnoreParenImpCasts());
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

const Expr* addressed(const Expr* expression) {
  const auto* unary = dyn_cast<UnaryOperator>(bare(expression));
  return unary && unary->getOpcode() == UO_AddrOf ? bare(unary->getSubExpr()) : nullptr;
}

bool isTemporary(const Expr* expression) { return bare(expression)->isPRValue(); }

bool isMutableReference(QualType type) {
  return type->isReferenceType() && !type.getNonReferenceType().isConstQualified();
}

bool neverEnds(const Stmt* statement) {
  if (!statement) return false;
  if (const auto* block = dyn_cast<CompoundStmt>(statement)) {
    return llvm::any_of(block->body(), neverEnds);
  }
  if (const auto* branch = dyn_cast<IfStmt>(statement)) {
    return neverEnds(branch->getThen()) && neverEnds(branch->getElse());
  }
  if (const auto* attempt = dyn_cast<CXXTryStmt>(statement)) {
    return llvm::all_of(attempt->children(), neverEnds);
  }
  if (const auto* handler = dyn_cast<CXXCatchStmt>(statement)) {
    return neverEnds(handler->getHandlerBlock());
  }
  if (const auto* expression = dyn_cast<Expr>(statement))
    return isa<CXXThrowExpr>(bare(expression));
  return isa<ReturnStmt, BreakStmt, ContinueStmt>(statement);
}

bool isUsers(const Decl& declaration) {
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  const SourceLocation place = sources.getExpansionLoc(declaration.getLocation());
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (function->isImplicit() && !isa<CXXMethodDecl>(function)) return false;
  }
  return place.isValid() && !sources.isInSystemHeader(place) &&
         sources.getFileEntryRefForID(sources.getFileID(place));
}

bool isFromToolkit(const Decl& declaration) {
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  const StringRef path = sources.getFilename(sources.getExpansionLoc(declaration.getLocation()));
  const StringRef file = llvm::sys::path::filename(path);
  const bool isCxxType = isa<TagDecl>(declaration) &&
                         (isa<ClassTemplateSpecializationDecl>(declaration) ||
                          declaration.getDeclContext()->getRedeclContext()->isNamespace());
  if (isUsers(declaration) || isCxxType) return false;
  return path.contains("smelt/api/") || file.starts_with("cublas") || file.starts_with("cudnn") ||
         isAmong(file,
                 "cuda_runtime_api.h driver_types.h vector_types.h device_properties.h "
                 "runtime_templates.h library_types.h curand.h cufft.h");
}

bool isFromToolkit(QualType type) {
  return type->isRecordType() && isFromToolkit(*type->getAsRecordDecl());
}

bool isManipulator(StringRef name) {
  return isAmong(name, "endl flush fixed scientific defaultfloat hex dec oct left right boolalpha");
}

bool isOnDevice(const VarDecl& variable) {
  // Clang adds __constant__ to every constexpr variable.
  const auto* constant = variable.getAttr<CUDAConstantAttr>();
  return (constant && !constant->isImplicit()) || variable.hasAttr<CUDADeviceAttr>() ||
         variable.hasAttr<CUDASharedAttr>();
}

bool runsOnHost(const FunctionDecl& function) {
  return !function.hasAttr<CUDAGlobalAttr>() &&
         (!function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAHostAttr>());
}

bool isNoexcept(const FunctionDecl& function) {
  const auto* type = function.getType()->getAs<FunctionProtoType>();
  // Clang works out an implied specification only once something asks for it.
  if (!type || isUnresolvedExceptionSpec(type->getExceptionSpecType()))
    return isa<CXXDestructorDecl>(function);
  return type->isNothrow();
}

bool isLambdaCall(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->getParent()->isLambda();
}

std::string libraryClass(QualType type) {
  const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  if (!record || !record->getIdentifier() || isUsers(*record)) return "";
  const std::string qualified = record->getQualifiedNameAsString();
  if (!qualified.starts_with("std::") && !qualified.starts_with("__gnu_cxx::")) return "";
  StringRef name = record->getName();
  if (name == "__normal_iterator" || name == "__wrap_iter") return "iterator";
  if (name.consume_front("basic_") && !typeArgument(type)->isCharType()) return "wide";
  return isAmong(name, "ofstream ostringstream ios ios_base") ? "ostream" : name.str();
}

QualType typeArgument(QualType type, unsigned index) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  if (!record || index >= record->getTemplateArgs().size()) return {};
  const TemplateArgument& argument = record->getTemplateArgs()[index];
  return argument.getKind() == TemplateArgument::Type ? argument.getAsType() : QualType();
}

QualType arrayIn(QualType type) { return type->getAsRecordDecl()->field_begin()->getType(); }

QualType pointee(QualType type) {
  if (libraryClass(type) == "iterator") return typeArgument(type)->getPointeeType();
  return type->isPointerType() ? type->getPointeeType() : QualType();
}

bool isObject(QualType type) {
  const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  if (!record || record->isLambda()) return false;
  if (const std::string name = libraryClass(type); !name.empty()) {
    return isAmong(name, "vector string path ostream unique_ptr");
  }
  return record->hasDefinition() && !record->isTriviallyCopyable();
}

bool hasUserDestructor(QualType type) {
  const CXXRecordDecl* record = innermost(type)->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || !isUsers(*record)) return false;
  const CXXDestructorDecl* destructor = record->getDestructor();
  if (destructor && destructor->isUserProvided() && !destructor->hasTrivialBody()) return true;
  return llvm::any_of(record->fields(),
                      [](const FieldDecl* field) { return hasUserDestructor(field->getType()); });
}

uint64_t elementCount(QualType type) {
  const auto* array = dyn_cast_or_null<ConstantArrayType>(type->getAsArrayTypeUnsafe());
  return array ? array->getZExtSize() * elementCount(array->getElementType()) : 1;
}

QualType innermost(QualType type) { return {type->getBaseElementTypeUnsafe(), 0}; }

const Expr* unpromoted(const Expr* expression) {
  const auto* conversion = dyn_cast<ImplicitCastExpr>(bare(expression));
  const bool promotes = conversion && conversion->getCastKind() == CK_IntegralCast;
  return promotes ? conversion->getSubExpr() : expression;
}

bool isText(QualType type) {
  if (type->isPointerType()) type = pointee(type);
  return innermost(type)->isSpecificBuiltinType(BuiltinType::Char_S) ||
         isAmong(libraryClass(type), "string path");
}

std::string nameOf(QualType type) {
  if (libraryClass(type) == "string") return "std::string";
  return type.getCanonicalType().getUnqualifiedType().getAsString(plainPolicy());
}

std::string nameOf(const NamedDecl& declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, plainPolicy(), true);
  // The library's own template arguments would drown the name.
  const size_t arguments = name.find('<');
  if (isUsers(declaration) || arguments == std::string::npos || name.size() < 60) return name;
  if (!isa<CXXMethodDecl>(declaration)) return name.substr(0, arguments);
  return name.substr(0, arguments) + "::" + declaration.getNameAsString();
}

QualType Call::objectType() const {
  const QualType type = bare(object)->IgnoreParenImpCasts()->getType();
  return type->isPointerType() ? type->getPointeeType() : type;
}

std::string Call::name() const {
  if (isa<CXXConversionDecl>(callee)) return "conversion";
  return isa<CXXConstructorDecl>(callee) ? "init" : callee->getNameAsString();
}

std::string Call::owner() const {
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  if (!method) return "";
  const std::string name = libraryClass(object ? objectType() : whole->getType());
  return name.empty() ? "?" : name;
}

std::optional<Call> asCall(const Stmt& node) {
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) {
    return Call{construction,
                construction->getConstructor(),
                nullptr,
                {construction->arg_begin(), construction->arg_end()}};
  }
  const auto* expression = dyn_cast<CallExpr>(&node);
  if (!expression || !expression->getDirectCallee()) return std::nullopt;
  Call call = {expression,
               expression->getDirectCallee(),
               nullptr,
               {expression->arg_begin(), expression->arg_end()}};
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(expression)) {
    call.object = member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(expression) && isa<CXXMethodDecl>(call.callee)) {
    call.object = call.arguments.front();
    call.arguments.erase(call.arguments.begin());
  }
  return call;
}

const Expr* arrayField(const ArraySubscriptExpr& subscript) {
  const Expr* base = subscript.getBase()->IgnoreParenImpCasts();
  if (!base->getType()->isArrayType()) return nullptr;
  if (const auto* row = dyn_cast<ArraySubscriptExpr>(base)) return arrayField(*row);
  const auto* member = dyn_cast<MemberExpr>(base);
  return member && isa<FieldDecl>(member->getMemberDecl()) ? member : nullptr;
}

Root rootOf(const Expr* lvalue) {
  const Expr* expression = bare(lvalue);
  Root root = {.whole = expression->getType()};
  const auto through = [&](const Expr* pointer) {
    const std::optional<Call> call = asCall(*bare(pointer));
    if (call && call->object && libraryClass(call->objectType()) == "optional") {
      return rootOf(call->object);
    }
    root.whole = pointer->getType()->getPointeeType();
    root.self = isa<CXXThisExpr>(bare(pointer)) && !isObject(root.whole);
    return root;
  };
  if (expression->isPRValue()) {
    root.temporary = true;
  } else if (const auto* name = dyn_cast<DeclRefExpr>(expression)) {
    if (!root.whole->isArrayType()) root.variable = dyn_cast<VarDecl>(name->getDecl());
  } else if (const auto* member = dyn_cast<MemberExpr>(expression)) {
    root.variable = dyn_cast<VarDecl>(member->getMemberDecl());
    const QualType base = member->getBase()->getType();
    if (root.variable || isObject(member->isArrow() ? base->getPointeeType() : base)) return root;
    return member->isArrow() ? through(member->getBase()) : rootOf(member->getBase());
  } else if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression)) {
    if (const Expr* field = arrayField(*subscript)) return rootOf(field);
  } else if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->getOpcode() == UO_Deref) return through(unary->getSubExpr());
    root.unknown = true;
  } else if (const std::optional<Call> call = asCall(*expression)) {
    if (call->object && isAmong(libraryClass(call->objectType()), "optional array")) {
      return rootOf(call->object);
    }
    root.unknown = !call->object && !isUsers(*call->callee);
  } else {
    root.unknown = true;
  }
  return root;
}

}  // namespace smelt::translate::swift

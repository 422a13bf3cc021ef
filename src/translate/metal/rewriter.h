// Turns one declaration into Metal by editing its tokens, so that it keeps the author's form.
//
// A function is rewritten once for each instantiation, and for each set of address spaces that it
// is called with. Results with the same text are one; the rest become overloads or get a number.
// Only what is named here is accepted: anything else is a refusal.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/TypeLoc.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

#include "translate/metal/library.h"
#include "translate/metal/meetings.h"
#include "translate/metal/shader_files.h"
#include "translate/program.h"

namespace smelt::translate::metal {

enum class Space : uint8_t { None, Thread, Device, Threadgroup, Constant, Mixed };

std::string nameOf(Space space);

/// A function, and what a call tells of its arguments.
struct Call {
  const clang::FunctionDecl* function = nullptr;
  Space object = Space::None;
  std::vector<Space> spaces;  ///< Of what each parameter points or refers to.
  std::vector<bool> varies;

  auto operator<=>(const Call&) const = default;
};

/// What a function and those that it calls do, of which the kernel must know.
struct Effects {
  using Types = std::set<std::pair<Space, const clang::Type*>>;

  /// Metal has no variables at program scope, so the kernel has these and passes them down.
  llvm::SetVector<const clang::VarDecl*> variables;
  bool usesDynamicShared = false;
  bool followsPointers = false;
  Types views;  ///< On either side of a cast of a pointer.
  Types reads;
  Types writes;

  void add(const Effects& other);
};

struct Instance {
  std::string suffix;  ///< Of the name.
  Space result = Space::None;
  Effects effects;
  Meetings meetings;
  bool takesLanes = false;
};

/// What has been printed of one source file. It is copied, so that a kernel's failure can be
/// undone.
struct Printed {
  /// One text of a function.
  struct Version {
    std::string text;
    std::string overload;  ///< Its address spaces.
    std::string suffix;
  };

  std::map<std::tuple<size_t, std::string, Piece::Key>, Piece> pieces;
  std::map<Call, Instance> instances;
  std::map<const clang::FunctionDecl*, std::vector<Version>> versions;
  std::map<std::string, const clang::Decl*> signatures;
  std::set<const clang::Decl*> declarations;
  std::set<const clang::Decl*> completeRecords;
  std::map<const clang::Decl*, std::string> inventedNames;
  bool isSelfContained = false;
};

/// What the rewriters of one source file share.
struct Workbench {
  const Program& program;
  clang::ASTContext& context;
  const SourceText& text;
  bool doubleIsFloat = false;
  /// The vector types that are used in ways that Metal's do not allow. If this grows, all that has
  /// been printed is void.
  std::set<std::string> structVectors;
  Printed printed;
  std::vector<const clang::FunctionDecl*> callers;
  std::optional<Refusal> refusal;
  clang::VarDecl* votes = nullptr;

  std::string fileOf(size_t token) const;
  /// The shared variable in which barriers count votes, as if the user had declared it.
  const clang::VarDecl& voteCounter();
  /// A name that no other declaration has.
  const std::string& inventName(const clang::Decl& declaration, const std::string& wanted);
};

class Rewriter {
 public:
  explicit Rewriter(Workbench& workbench) : workbench_(workbench), text_(workbench.text) {}

  // kernel.cpp
  ReadableKernel printKernel(const Kernel& kernel, const Unit& unit);
  // declarations.cpp
  void printUsingDirective(const clang::UsingDirectiveDecl& directive);

 private:
  /// A vector type of CUDA's.
  struct Vector {
    std::string lane;
    unsigned count = 0;
    bool isNative = true;

    std::string name() const;
  };

  /// What a kernel takes.
  struct Signature {
    std::string members;  ///< Of the struct of arguments.
    std::string shared;   ///< The parameter for dynamic shared memory.
    std::string sharedType;
  };

  // declarations.cpp: pieces, and all declarations but functions.
  void refuse(clang::SourceLocation location, const std::string& reason);
  bool refuseIf(bool found, clang::SourceLocation location, const std::string& reason);
  size_t tokenAt(clang::SourceLocation location);
  Span spanOf(clang::SourceRange range);
  Span spanOf(const clang::Stmt& statement);
  size_t startOf(const clang::Decl& declaration);
  std::string render(Span span);
  Piece& addPiece(Span span, const std::string& text, Piece::Role role = Piece::Role::Whole,
                  const std::string& version = "");
  void addMacros(const std::string& file);
  void claim(const std::string& signature, const clang::NamedDecl& declaration);
  void dependOn(const clang::Decl& declaration);
  void require(const clang::Decl& declaration);
  void requireEnclosing(const clang::Decl& declaration);
  void requireFields(const clang::CXXRecordDecl& record);
  void printDeclaration(const clang::Decl& declaration);
  void printNamespace(const clang::NamespaceDecl& space);
  void printRecord(const clang::CXXRecordDecl& record);
  void printFields(const clang::CXXRecordDecl& record);
  void printConstant(const clang::VarDecl& variable);
  void checkRecord(const clang::CXXRecordDecl& record);
  void rewriteAlignment(const clang::Decl& declaration);
  void rewriteMember(const clang::Decl& declaration);
  void rewriteTemplateParameters(const clang::Decl& declaration);

  // types.cpp
  std::optional<Vector> vectorOf(clang::QualType type) const;
  void makeStruct(clang::QualType vector, clang::SourceLocation location);
  std::optional<std::string> systemName(clang::QualType type) const;
  void check(clang::QualType type, clang::SourceLocation location, bool isInMemory = false);
  std::string spell(clang::QualType type, const std::string& declarator = "");
  std::string spell(llvm::ArrayRef<clang::TemplateArgument> arguments);
  void rewriteType(clang::TypeLoc type);
  void rewriteNamedType(clang::TypeLoc type);
  void rewriteQualifier(clang::NestedNameSpecifierLoc qualifier);
  void rewriteArgument(const clang::TemplateArgumentLoc& argument);
  std::pair<clang::TypeLoc, Space> qualifyLevels(clang::TypeLoc type, Space space,
                                                 bool decays = false);
  void qualify(clang::TypeLoc type, Space space, bool decays = false);

  // spaces.cpp
  Space spaceOf(const clang::Expr& pointer);
  Space spaceOf(const clang::VarDecl& variable);
  Space placeOf(const clang::Expr& lvalue);
  Space placeOf(const clang::VarDecl& variable);
  Space targetOf(const clang::Expr& value, clang::QualType type);
  void expect(Space space, const clang::Expr& value, clang::QualType type);
  void expectStored(const clang::Expr& lvalue, const clang::Expr& value);
  void noteView(Space space, clang::QualType type);
  void noteAccess(const clang::Expr& lvalue);
  void checkAliasing(clang::SourceLocation location);

  // statements.cpp
  void visit(const clang::Stmt* statement);
  void visitConstant(const clang::Expr* expression);
  void visitChildren(const clang::Stmt& statement);
  void rewriteStatement(const clang::Stmt& statement);
  void rewriteConstexprIf(const clang::IfStmt& branch);
  void rewriteRangeFor(const clang::CXXForRangeStmt& loop);
  void rewriteDeclarations(const clang::DeclStmt& group);
  void qualifyGroup(const clang::DeclStmt& group, Span type,
                    llvm::ArrayRef<std::pair<const clang::VarDecl*, Space>> variables);
  bool namesLocal(const clang::VarDecl& variable);
  std::string sharedAsParameter(const clang::VarDecl& variable, bool isDeclaredAlone);
  void rewriteShared(const clang::DeclStmt& group);
  void rewriteLambda(const clang::LambdaExpr& lambda);
  void declare(const clang::NamedDecl& declaration);
  void eraseWord(Span span, llvm::StringRef word);

  // expressions.cpp
  void rewriteExpression(const clang::Expr& expression);
  void rewriteReference(const clang::DeclRefExpr& reference);
  void rewriteVariable(const clang::DeclRefExpr& reference, const clang::VarDecl& variable);
  void rewriteMemberAccess(const clang::MemberExpr& member);
  void rewriteCast(const clang::CastExpr& cast);
  bool takeBits(const clang::ExplicitCastExpr& cast);
  void keepFromNarrowing(const clang::Expr& element);
  void rewritePointerCast(const clang::CastExpr& cast);
  void rewriteOperation(const clang::BinaryOperator& operation);
  void rewriteChoice(const clang::ConditionalOperator& choice);
  void rewriteList(const clang::InitListExpr& list);
  void rewriteSizeof(const clang::UnaryExprOrTypeTraitExpr& size);
  void wrap(const clang::Expr& expression, const std::string& function);

  // numbers.cpp
  bool fold(const clang::Expr& expression);
  void printValue(const clang::Expr& expression, const clang::APValue& value);
  void printAsFloat(const clang::Expr& constant, llvm::APFloat value, llvm::RoundingMode mode);
  bool admitExact(const clang::Expr& operand);
  void admitNarrowed(const clang::Expr& value);
  void admitComparison(const clang::BinaryOperator& comparison);
  void convert(const clang::Expr& argument, clang::QualType type);
  void saturate(const clang::CastExpr& cast);
  std::string guardOf(const clang::BinaryOperator& operation) const;
  void guard(const clang::BinaryOperator& operation);

  // library_calls.cpp
  static std::optional<Equivalent> equivalentFor(const clang::FunctionDecl& function);
  void rewriteLibraryCall(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void rewriteHalfOperator(const clang::CXXOperatorCallExpr& call);
  void rewriteConversion(const clang::CXXMemberCallExpr& call);
  void rewriteLibraryConstruction(const clang::CXXConstructExpr& made);
  void rewriteGroupCall(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void rewriteAtomic(const clang::CallExpr& call, std::string name);
  void rewriteLoad(const clang::CallExpr& call);
  void rewriteInfix(const clang::CallExpr& call, const std::string& operation);
  void rename(const clang::CallExpr& call, std::string text);

  // calls.cpp
  void rewriteCall(const clang::CallExpr& call);
  void rewriteConstruction(const clang::CXXConstructExpr& made);
  void rewriteLambdaCall(const clang::CallExpr& call);
  void helpDeduction(const clang::CallExpr& call, llvm::ArrayRef<const clang::Expr*> arguments);
  void visitArgument(const clang::Expr& argument);
  void finishCall(const clang::Expr& call, llvm::ArrayRef<const clang::Expr*> arguments,
                  const Instance& instance);
  const Instance& instanceFor(const clang::Expr& call);
  void pass(const clang::VarDecl& variable, clang::SourceLocation location);
  std::string lanesAt(const clang::Expr& call);

  // functions.cpp
  std::string nameOfPassed(const clang::VarDecl& variable);
  std::string spellShared(clang::QualType type, const std::string& declarator);
  std::string parameterFor(const clang::VarDecl& variable);
  void begin(const clang::FunctionDecl& function);
  Meetings rewriteBody();
  Instance printFunction(const Call& call);
  void rewriteSignature(const clang::FunctionDecl& declaration, const Call& call);
  void extendSignature(const clang::FunctionDecl& declaration, const std::string& parameters);
  void checkOverloads();
  std::string addVersion(const std::string& text, const std::string& overload);
  std::string printDeclarations(llvm::ArrayRef<const clang::FunctionDecl*> declarations,
                                const std::string& overload);
  std::string typeOfDynamicShared(const clang::VarDecl& variable);
  void addPrologue(llvm::ArrayRef<std::string> statements);
  std::vector<std::string> viewDynamicShared();

  // kernel.cpp
  void placeParameters();
  std::string argumentsOf(std::vector<std::string>& prologue, const std::string& indent);
  std::string sharedAlignment(const clang::VarDecl* variable) const;
  std::string printSignature(const Kernel& kernel, const Unit& unit, const Signature& signature);
  std::string scopeOf(const clang::Decl& declaration) const;
  void checkLimits();

  Workbench& workbench_;
  const SourceText& text_;
  Edits edits_;
  Macros macros_;
  std::set<std::string> needs_;
  Facts facts_{workbench_.context};
  std::set<const clang::Stmt*> visited_;
  std::set<const clang::Expr*> doublesAsFloat_;
  std::set<size_t> qualified_;
  std::set<size_t> constants_;
  bool isConstant_ = false;  ///< It is rewriting what the compiler must be able to evaluate.

  const clang::FunctionDecl* function_ = nullptr;
  const clang::FunctionDecl* pattern_ = nullptr;  ///< The function as it was written.
  Span whole_;
  Space object_ = Space::None;
  Space result_ = Space::None;
  const clang::LambdaExpr* lambda_ = nullptr;
  bool capturesAll_ = true;  ///< No lambda around here keeps the function's variables out.
  std::map<const clang::VarDecl*, Space> spaces_;
  std::multiset<std::string> declared_;
  /// The parameters of a kernel that stay in the buffer of arguments.
  std::set<const clang::VarDecl*> inArguments_;
  std::string argumentsName_;
  std::map<const clang::VarDecl*, std::string> ownShared_;  ///< Each as a parameter.
  std::set<size_t> sharedStatements_;
  /// With its declaration, if that is in the function.
  llvm::MapVector<const clang::VarDecl*, std::optional<Span>> dynamicShared_;
  Effects effects_;
  MeetingsOfCalls meetings_;
  bool takesLanes_ = false;  ///< Its callers say which lanes of the warp make the call.
};

/// Whether parameters can be added to it, for the variables that it needs.
bool takesMoreParameters(const clang::FunctionDecl& function);
/// The template, for an instantiation.
const clang::FunctionDecl* writtenFormOf(const clang::FunctionDecl* function);
bool isDouble(clang::QualType type);
bool isHalf(clang::QualType type);
bool holdsPointer(clang::QualType type);
/// Those of its parts that type-based alias analysis tells apart.
std::set<const clang::Type*> scalarsOf(clang::QualType type, const clang::ASTContext& context);
/// A __device__ or __constant__ variable, which the host may change.
bool isDeviceVariable(const clang::VarDecl& variable);
bool isDynamicShared(const clang::VarDecl& variable);
/// The declarator of a reference to it.
std::string referenceTo(const clang::VarDecl& variable, const std::string& name);

}  // namespace smelt::translate::metal

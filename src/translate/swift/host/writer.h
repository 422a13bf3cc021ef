// Writes one function, or one initialiser, in Swift. It throws Unsupported for anything that it
// does not know to mean the same there.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "translate/swift/host/module.h"

namespace smelt::translate::swift {

/// The values that an integer expression may have.
struct Interval {
  double low = 0;
  double high = 0;
};

/// The results that an operation would have if it never wrapped.
std::optional<Interval> combine(clang::BinaryOperatorKind kind, Interval a, Interval b);

/// How a parameter, or any other reference, is held.
enum class Passing : uint8_t { Value, Inout, Pointer };

class Writer {
 public:
  Writer(Module& module, const clang::NamedDecl& declaration);

  /// Where the writer has come to, and so what it refused.
  Place place() const { return module_.program.placeOf(location_, sources_); }

  std::string function(const clang::FunctionDecl& function);
  /// A Swift function that calls the C++ one.
  std::string import(const clang::FunctionDecl& function);
  /// Has C++ call the Swift function, or refuses. Without a bridge it only checks.
  void forward(const clang::FunctionDecl& function);
  std::string global(const clang::VarDecl& variable);
  /// Asks for all that the type's declaration will name.
  void prepare(const clang::RecordDecl& record);
  std::string record(const clang::RecordDecl& record, const std::string& members, bool hasInit);
  std::string layoutCheck(const clang::RecordDecl& record);
  std::string enumerator(const clang::EnumConstantDecl& constant);
  std::string enumeration(const clang::EnumDecl& enumeration);

 private:
  using CallExpr = clang::CallExpr;
  using FunctionDecl = clang::FunctionDecl;
  using VarDecl = clang::VarDecl;

  /// A loop or a switch that the writer is inside.
  struct Breakable {
    bool isLoop = true;
    const Expr* step = nullptr;  ///< What `continue` must run first.
  };

  /// The use of an error-checking macro that is being made a function.
  struct Expansion {
    clang::SourceLocation start;
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    std::vector<std::string> places;           ///< The parameters for the caller's file and line.
    std::map<std::string, std::string> names;  ///< Of the parameters, by what they stand for.
    const Stmt* whole = nullptr;
    bool throws = false;
    bool fails = false;  ///< It may end the program, so its line is only ever a message.
  };

  // functions.cpp

  std::string signature(const FunctionDecl& function, const std::string& start,
                        std::string& copies);
  std::string head(const FunctionDecl& function, bool changesSelf, std::string& copies);
  std::string body(const FunctionDecl& function, const std::string& copies);
  std::string initialisers(const clang::CXXConstructorDecl& constructor);
  std::string resultOf(const FunctionDecl& function);
  bool returnsPointer(const FunctionDecl& function);

  // records.cpp

  std::string storedProperty(const clang::FieldDecl& field);
  std::string storedProperties(const clang::RecordDecl& record);
  std::string constantDefault(const clang::FieldDecl& field);
  std::string impliedMethods(const clang::RecordDecl& record, bool hasInit);

  // statements.cpp

  std::string statement(const Stmt* statement);
  std::string plainStatement(const Stmt& statement);
  /// The lines of a scope, without its braces.
  std::string block(const Stmt* statement);
  std::string sequence(llvm::ArrayRef<const Stmt*> statements);
  /// An expression that is evaluated for its effects.
  std::string effect(const Expr* expression);
  /// What `write` gives, after `try` if any call in it throws.
  std::string attempt(llvm::function_ref<std::string()> write);
  std::string test(const Expr* condition);
  std::string ifStatement(const clang::IfStmt& branch);
  std::string switchStatement(const clang::SwitchStmt& choice);
  std::string returnStatement(const clang::ReturnStmt& exit);
  std::string tryStatement(const clang::CXXTryStmt& attempt);
  void noteThrow();

  // loops.cpp

  std::string loop(const VarDecl* declared, const Expr* condition, const Stmt* body,
                   const Expr* step);
  /// Whether it is declared apart, as in C, but used only in loops that each start by setting it.
  /// Such a loop may have a variable of its own.
  bool isOnlyCounter(const VarDecl& variable);
  std::string loopBody(const Stmt* body, const Expr* step = nullptr);
  std::string forStatement(const clang::ForStmt& loop);
  std::optional<std::string> countingLoop(const clang::ForStmt& loop);
  std::string rangeLoop(const clang::CXXForRangeStmt& loop);

  // macros.cpp

  std::optional<std::string> macroCall(const Stmt& statement);
  std::optional<Code> macroParameter(const Expr& expression);
  std::optional<Code> macroConstant(const Expr& expression);
  /// Whether the macro that is being made a function has this in its own text.
  bool macroDeclares(const VarDecl& variable) const;
  bool macroWrote(const Stmt& node) const;

  // variables.cpp

  Passing passingOf(const VarDecl& variable);
  std::string declare(const VarDecl& variable);
  std::string declareName(const std::string& wanted);
  std::string declareLocal(const VarDecl& variable);
  std::string localFunction(const clang::LambdaExpr& lambda, const std::string& name);
  Code arrayCount(QualType type);
  Code arrayStorage(QualType type, const Expr* initial);
  std::string elementList(QualType type, const Expr* initial);
  /// A name of the module's, or of the library `from`, said in full if something hides it.
  std::string unhidden(const std::string& name, const std::string& from = "");

  // places.cpp

  /// A pointer to the first element of a std::array.
  Code elementsAt(const Expr* array);
  Code variable(const VarDecl& variable);
  Code member(const clang::MemberExpr& member);
  Code element(const clang::ArraySubscriptExpr& subscript);
  Code flatIndex(const clang::ArraySubscriptExpr& subscript, const Expr*& base);
  Code dereference(const Code& pointer, QualType type);
  Code pointedAt(const Expr* pointer, QualType type);
  Code subscripted(const Code& array, const Code& position, QualType type, bool isPointer);
  /// Something to assign to.
  Code target(const Expr* lvalue);
  Code address(const Expr* lvalue);
  Code variableAddress(const VarDecl& variable, bool pins = true);
  std::string owner(const Expr* base, const std::string& member);
  Code fieldAddress(const clang::MemberExpr& member);
  std::string temporaries();
  /// Whether only this function's own statements can reach it.
  bool isPrivate(const Root& root);
  bool mayChange(const Expr* lvalue, const Effects& effects);
  bool gpuMayChange(const Expr* lvalue, const Effects& effects) const;
  /// Whether it has the same value before and after the effects, and has none of its own.
  bool isInvariant(const Expr* expression, const Effects& effects);

  // expressions.cpp

  /// For an object, or a pointer to one, the reference.
  Code value(const Expr* expression);
  Code plainValue(const Expr& expression);
  Code typedValue(const Expr* expression);
  Code constant(const Expr& expression);
  Code name(const clang::DeclRefExpr& reference);
  Code size(const clang::UnaryExprOrTypeTraitExpr& size, bool isInt);
  Code list(const clang::InitListExpr& list);

  // conversions.cpp

  /// A size or a count, as Swift's own functions take it.
  Code asInt(const Expr* expression);
  Code index(const Expr* expression, bool widens = true);
  /// Whether a size_t is only ever given to what takes an Int, and so may be one.
  bool isHeldAsInt(const VarDecl& variable);
  std::optional<Code> nativeInt(const Expr& expression);
  Code conversion(const clang::CastExpr& conversion);
  Code converted(Code code, QualType from, QualType to, std::optional<Interval> known = {});
  Code pointerCast(const clang::CastExpr& conversion);
  Code truth(const Expr* expression, bool wanted);
  Interval limitsOf(QualType type) const;
  bool fits(Interval values, QualType type) const;
  Interval boundsOf(const Expr* expression);

  // operators.cpp

  Code unary(const clang::UnaryOperator& operation);
  Code binary(const clang::BinaryOperator& operation);
  Code comparison(const clang::BinaryOperator& operation);
  Code offset(const Code& pointer, const std::string& sign, const Expr* count, QualType element);
  Code conditional(const clang::ConditionalOperator& choice);
  std::string assignment(const Expr* left, const Expr* right,
                         const clang::CompoundAssignOperator* compound, bool isStatement);
  std::string step(const clang::UnaryOperator& operation);

  // calls.cpp

  Code call(const Call& call);
  /// Its result is a pointer if `returnsPointer`.
  Code userCall(const Call& call);
  std::vector<Code> arguments(const Call& call, const FunctionDecl& callee,
                              std::set<const VarDecl*>& borrowed);
  bool canBorrow(const Expr* lvalue, const FunctionDecl& callee,
                 std::set<const VarDecl*>& borrowed);
  Code closure(const Expr* expression, const std::string& name);
  std::string receiver(const Call& call, const FunctionDecl& callee, const std::string& name,
                       std::set<const VarDecl*>& borrowed);
  void requireCallable(const FunctionDecl& callee);
  std::string removal(const clang::CXXDeleteExpr& deletion);
  Code construct(const Call& call);
  /// A new object whose owner will call `destroy()`.
  Code made(const Expr* initial);
  Code creation(const clang::CXXNewExpr& creation);
  Code defaultValue(QualType type);

  // cuda_calls.cpp

  std::string extent(const Expr* expression);
  Code launch(const clang::CUDAKernelCallExpr& launch);
  Code cudaCall(const Call& call);
  std::string cudaPlaceholder(char kind, const Expr* argument, const Call& call);

  // c_calls.cpp

  Code cCall(const Call& call);
  std::string cArgument(const Call& call, size_t position);
  std::string rawArgument(const Expr* pointer);
  std::optional<std::string> lent(const Call& call, const Expr* pointer);
  std::string printable(const Expr* expression);
  Code formatted(const Call& call);
  std::optional<Code> math(const Call& call);

  // library.cpp

  Code libraryCall(const Call& whole, bool wantsAddress = false);
  Code foreignCall(const Call& call);
  void requireDuplicable(QualType type);
  /// An element for a container to keep.
  Code owned(const Expr* expression);
  Code fill(std::string_view pattern, const Call& call);
  std::string placeholder(char kind, size_t position, const Call& call);

  // library_forms.cpp

  std::optional<Code> specialCall(const Call& call);
  std::optional<Code> pairCall(const Call& call);
  std::optional<Code> rangeCall(const Call& call);
  Code uniquePointer(const Call& call);
  void requireSwappable(QualType type);
  std::optional<Code> chrono(const Call& call);
  Code ticks(const Expr* expression, QualType to);
  Code stream(const Call& call);
  std::string streamItem(const Expr* item);
  Code exception(const Expr* thrown);

  Module& module_;
  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  const Comments& comments_;
  clang::SourceLocation location_;
  unsigned cursor_ = 0;  ///< Comments before this offset have been written.

  const FunctionDecl* outermost_ = nullptr;
  const FunctionDecl* function_ = nullptr;  ///< That, or a lambda within it.
  std::multiset<std::string> declared_;     ///< Every local name of the outermost function.
  std::set<std::string> visible_;
  std::map<const VarDecl*, std::string> names_;
  std::map<const VarDecl*, Interval> counters_;
  std::vector<Breakable> breakables_;
  std::optional<Expansion> expansion_;
  std::set<clang::FileID> defining_;  ///< The expansions that are being made constants.

  std::string prelude_;      ///< Lines that must come before the statement being written.
  std::string temporaries_;  ///< The name of what keeps this statement's temporaries alive.
  bool keepsTemporaries_ = false;
  const Expr* adopted_ = nullptr;    ///< What `made` was last given.
  const Expr* ignored_ = nullptr;    ///< The expression whose value the statement drops.
  const Expr* delegated_ = nullptr;  ///< A constructor's call of another.
  /// A position or a size. If its signed arithmetic overflows, a trap is better than wrapping.
  const Expr* unwrapped_ = nullptr;
  bool tries_ = false;
  bool isGuarded_ = false;  ///< Within a try block that catches everything.
};

/// The files of a module whose last round is over. `main` is null unless it is Swift.
Files assemble(Module& module, const clang::FunctionDecl* main);

/// Whether a method only returns `*this`, as `operator+=` does. In Swift it returns nothing.
bool returnsSelf(const clang::FunctionDecl& function);
/// The body of `do { ... } while (0)`, if it has no break or continue; otherwise null.
const Stmt* bodyRunOnce(const Stmt& statement, const clang::ASTContext& context);
/// Whether a field's initialiser can be the default of its Swift property.
bool hasConstantDefault(const clang::FieldDecl& field);
/// Whether Swift imports the function in the same way on every system.
bool isInCLibrary(const std::string& name);
/// The copying of one struct to another.
bool isPlainAssignment(const Call& call);

/// Gives a variable its value back at the end of the scope.
template <typename T>
class Saved {
 public:
  explicit Saved(T& variable) : variable_(variable), old_(variable) {}
  Saved(T& variable, std::type_identity_t<T> meanwhile)
      : variable_(variable), old_(std::exchange(variable, std::move(meanwhile))) {}
  Saved(const Saved&) = delete;
  ~Saved() { variable_ = std::move(old_); }

 private:
  T& variable_;
  T old_;
};

}  // namespace smelt::translate::swift

// Statements, but for loops.
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/FormatVariadic.h>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// The condition of an `assert`, in the forms that the C libraries give it.
const Expr* assertedIn(const Expr& expression, bool& holds) {
  const auto* choice = dyn_cast<ConditionalOperator>(&expression);
  const auto fails = [](const Expr* arm) {
    const std::optional<Call> call = asCall(*bare(arm));
    return call && isAmong(call->name(), "__assert_fail __assert_rtn");
  };
  if (!choice || (!fails(choice->getTrueExpr()) && !fails(choice->getFalseExpr()))) return nullptr;
  holds = fails(choice->getFalseExpr());
  return choice->getCond();
}

/// One arm of a switch.
struct Arm {
  std::vector<const Expr*> labels;
  bool isDefault = false;
  SourceLocation place;
  std::vector<const Stmt*> statements;

  bool fallsThrough() const { return llvm::none_of(statements, neverEnds); }
};

std::vector<Arm> armsOf(const SwitchStmt& choice) {
  const auto* body = dyn_cast<CompoundStmt>(choice.getBody());
  if (!body || (!body->body_empty() && !isa<SwitchCase>(body->body_front()))) {
    refuse("has a switch that does not start with a case");
  }
  std::vector<Arm> arms;
  for (const Stmt* statement : body->body()) {
    if (isa<SwitchCase>(statement)) arms.push_back({.place = statement->getBeginLoc()});
    while (const auto* label = dyn_cast<SwitchCase>(statement)) {
      const auto* one = dyn_cast<CaseStmt>(label);
      if (one && one->caseStmtIsGNURange()) refuse("has a range as a case");
      if (one) arms.back().labels.push_back(one->getLHS());
      arms.back().isDefault |= !one;
      statement = label->getSubStmt();
    }
    arms.back().statements.push_back(statement);
  }
  return arms;
}

}  // namespace

std::string Writer::statement(const Stmt* statement) {
  if (!statement) return "";
  location_ = statement->getBeginLoc();
  const Saved prelude(prelude_, {});
  const Saved temporaries(temporaries_, {});
  const Saved tries(tries_, false);
  const std::optional<std::string> call = macroCall(*statement);
  const std::string text = call ? *call : plainStatement(*statement);
  return prelude_ + text;
}

std::string Writer::plainStatement(const Stmt& statement) {
  if (const auto* node = dyn_cast<Expr>(&statement)) return effect(node);
  if (const auto* node = dyn_cast<IfStmt>(&statement)) return ifStatement(*node);
  if (const auto* node = dyn_cast<ForStmt>(&statement)) return forStatement(*node);
  if (const auto* node = dyn_cast<CXXForRangeStmt>(&statement)) return rangeLoop(*node);
  if (const auto* node = dyn_cast<SwitchStmt>(&statement)) return switchStatement(*node);
  if (const auto* node = dyn_cast<ReturnStmt>(&statement)) return returnStatement(*node);
  if (const auto* node = dyn_cast<CXXTryStmt>(&statement)) return tryStatement(*node);
  if (const auto* node = dyn_cast<AttributedStmt>(&statement))
    return this->statement(node->getSubStmt());
  if (const auto* node = dyn_cast<WhileStmt>(&statement)) {
    return loop(node->getConditionVariable(), node->getCond(), node->getBody(), nullptr);
  }
  if (const auto* node = dyn_cast<DoStmt>(&statement)) {
    if (const Stmt* once = bodyRunOnce(*node, context_)) return braces("do", block(once));
    const std::string body = loopBody(node->getBody());
    return "repeat {\n" + indent(body) + "} while " + test(node->getCond()) + "\n";
  }
  if (const auto* node = dyn_cast<DeclStmt>(&statement)) {
    std::string lines;
    for (const Decl* declaration : node->decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      const std::string line = variable ? declare(*variable) : "";
      lines += std::exchange(prelude_, {}) + line;
    }
    return lines;
  }
  if (isa<CompoundStmt>(statement)) return braces("do", block(&statement));
  if (isa<NullStmt>(statement)) return "";
  if (isa<BreakStmt>(statement) && !breakables_.empty()) return "break\n";
  if (isa<ContinueStmt>(statement)) {
    for (const Breakable& around : llvm::reverse(breakables_)) {
      if (around.isLoop) return this->statement(around.step) + "continue\n";
    }
  }
  if (isa<GotoStmt, LabelStmt, IndirectGotoStmt>(statement)) refuse("uses goto");
  if (isa<SwitchCase>(statement)) refuse("has a case within another statement");
  if (isa<OMPExecutableDirective>(statement)) refuse("uses OpenMP");
  if (isa<AsmStmt>(statement)) refuse("has inline assembly");
  refuse(std::string("has a statement of the kind ") + statement.getStmtClassName());
}

std::string Writer::sequence(ArrayRef<const Stmt*> statements) {
  std::string lines;
  for (const Stmt* one : statements) {
    if (!expansion_) lines += comments_.upTo(one->getBeginLoc(), cursor_);
    const std::string text = statement(one);
    lines += expansion_ ? text : comments_.finish(text, one->getEndLoc(), cursor_);
    // Swift would read the line after a bare `return` as its value.
    if (neverEnds(one)) {
      const bool entered = llvm::any_of(
          statements, [](const Stmt* other) { return anyNode(other, llvm::IsaPred<LabelStmt>); });
      if (entered) refuse("uses goto");
      break;
    }
  }
  return lines;
}

std::string Writer::block(const Stmt* statement) {
  const Saved visible(visible_);
  const auto* compound = dyn_cast<CompoundStmt>(statement);
  if (!compound) return sequence({statement});
  if (std::optional<std::string> call = macroCall(*compound)) return *call;
  const std::vector<const Stmt*> parts(compound->body_begin(), compound->body_end());
  const std::string lines = sequence(parts);
  return expansion_ ? lines : lines + comments_.upTo(compound->getRBracLoc(), cursor_);
}

void Writer::noteThrow() {
  tries_ = true;
  if (expansion_) {
    expansion_->throws = true;
  } else if (!function_) {
    refuse("has an initialiser that may throw");
  } else if (!isGuarded_) {
    if (isNoexcept(*function_)) {
      refuse("may throw, although it is noexcept");
    }
    module_.mark(Mark::Throws, *function_);
  }
}

std::string Writer::attempt(llvm::function_ref<std::string()> write) {
  const Saved tries(tries_, false);
  const std::string text = write();
  return tries_ ? "try " + text : text;
}

std::string Writer::test(const Expr* condition) {
  return attempt([&] { return value(condition).text; });
}

std::string Writer::effect(const Expr* expression) {
  const Expr& inner = *bare(expression);
  if (bool holds = true; const Expr* condition = assertedIn(inner, holds)) {
    return attempt([&] {
             return unhidden("require", "MetalCompute") + "(" + truth(condition, holds).text + ")";
           }) +
           "\n";
  }
  if (isa<CXXScalarValueInitExpr>(inner)) return "";  // As void() in the arm of a macro's ?:.
  if (const auto* ignored = dyn_cast<CastExpr>(&inner);
      ignored && ignored->getCastKind() == CK_ToVoid) {
    return ignored->HasSideEffects(context_) ? effect(ignored->getSubExpr()) : "";
  }
  if (const auto* thrown = dyn_cast<CXXThrowExpr>(&inner)) {
    const std::string error = attempt([&] { return exception(thrown->getSubExpr()).text; });
    noteThrow();
    return "throw " + error + "\n";
  }
  if (const auto* deletion = dyn_cast<CXXDeleteExpr>(&inner)) return removal(*deletion);
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner)) {
    const std::string head = "if " + test(choice->getCond());
    const std::string yes = indent(block(choice->getTrueExpr()));
    return head + " {\n" + yes + braces("} else", block(choice->getFalseExpr()));
  }
  const auto* operation = dyn_cast<BinaryOperator>(&inner);
  if (operation && operation->isCommaOp()) {
    const std::string first = statement(operation->getLHS());
    return first + statement(operation->getRHS());
  }
  return attempt([&] {
           const auto* compound = dyn_cast<CompoundAssignOperator>(&inner);
           if (operation && operation->isAssignmentOp()) {
             return assignment(operation->getLHS(), operation->getRHS(), compound, true);
           }
           const auto* unary = dyn_cast<UnaryOperator>(&inner);
           if (unary && unary->isIncrementDecrementOp()) return step(*unary);
           const std::optional<Call> call = asCall(inner);
           if (call && isPlainAssignment(*call)) {
             return assignment(call->object, call->arguments[0], nullptr, true);
           }
           const Saved ignored(ignored_, &inner);
           const Code code = typedValue(expression);
           return code.discardable || inner.getType()->isVoidType() ? code.text
                                                                    : "_ = " + code.text;
         }) +
         "\n";
}

std::string Writer::ifStatement(const IfStmt& branch) {
  if (branch.isConsteval()) refuse("uses if consteval");
  const Saved visible(visible_);
  std::string before = statement(branch.getInit());
  before += statement(branch.getConditionVariableDeclStmt());
  if (const std::optional<const Stmt*> taken = branch.getNondiscardedCase(context_)) {
    return *taken ? braces("do", before + block(*taken)) : before;
  }
  const std::string head = "if " + test(branch.getCond());
  before += std::exchange(prelude_, {});
  const std::string yes = block(branch.getThen());
  std::string text = braces(head, yes);
  if (const Stmt* other = branch.getElse()) {
    const std::string no = block(other);
    text = head + " {\n" + indent(StringRef(yes).ltrim('\n').str());
    text += isa<IfStmt>(other) && no.starts_with("if ") ? "} else " + no : braces("} else", no);
  }
  return before.empty() ? text : braces("do", before + text);
}

std::string Writer::switchStatement(const SwitchStmt& choice) {
  if (choice.getInit() || choice.getConditionVariable()) refuse("declares a variable in a switch");
  std::vector<Arm> arms = armsOf(choice);
  const auto isName = [&](const Expr* label) {
    return context_.hasSameUnqualifiedType(label->IgnoreParenImpCasts()->getType(),
                                           choice.getCond()->IgnoreParenImpCasts()->getType());
  };
  // The labels of an enum or of a character need no promotion.
  const bool named =
      llvm::all_of(arms, [&](const Arm& arm) { return llvm::all_of(arm.labels, isName); });
  const auto plain = [&](const Expr* part) { return named ? part->IgnoreParenImpCasts() : part; };
  const std::string head =
      "switch " + attempt([&] { return typedValue(plain(choice.getCond())).text; });

  const Saved breakables(breakables_);
  breakables_.push_back({.isLoop = false});
  std::string cases;
  std::string last = "default:\n    break\n";
  for (auto [position, arm] : llvm::enumerate(arms)) {
    const bool isLast = position + 1 == arms.size();
    const bool falls = arm.fallsThrough();
    if (arm.isDefault && !isLast &&
        (falls || (position > 0 && arms[position - 1].fallsThrough()))) {
      refuse("falls through a default that is not the last case");
    }
    std::vector<std::string> labels;
    labels.reserve(arm.labels.size());
    for (const Expr* label : arm.labels) labels.push_back(value(plain(label)).text);
    std::string text = comments_.upTo(arm.place, cursor_);
    text += arm.isDefault ? "default:\n" : "case " + join(labels) + ":\n";

    const Saved visible(visible_);
    // A variable of one case is unknown to the next.
    const Saved names(names_);
    std::string lines =
        arm.statements.size() == 1 ? block(arm.statements[0]) : sequence(arm.statements);
    if (lines.ends_with("\nbreak\n")) lines.resize(lines.size() - 6);
    if (falls && !isLast) lines += "fallthrough\n";
    if (!hasStatement(lines)) lines += "break\n";
    (arm.isDefault ? last = "" : cases) += text + indent(lines);
  }
  return head + " {\n" + cases + last + "}\n";
}

std::string Writer::returnStatement(const ReturnStmt& exit) {
  if (expansion_) refuse("has a macro that returns");
  const Expr* result = exit.getRetValue();
  if (!result || returnsSelf(*function_)) return "return\n";
  if (result->getType()->isVoidType()) return effect(result) + "return\n";
  const VarDecl* local = exit.getNRVOCandidate();
  if (local && isObject(local->getType()) &&
      (local->isNRVOVariable() || !libraryClass(local->getType()).empty())) {
    return "return " + variable(*local).text + "\n";
  }
  const bool points = returnsPointer(*function_);
  return "return " + attempt([&] { return (points ? address(result) : value(result)).text; }) +
         "\n";
}

std::string Writer::tryStatement(const CXXTryStmt& attempt) {
  if (expansion_) refuse("has a macro that catches");
  const CXXCatchStmt* last = attempt.getHandler(attempt.getNumHandlers() - 1);
  std::string text;
  {
    const Saved guarded(isGuarded_, isGuarded_ || !last->getExceptionDecl());
    text = "do {\n" + indent(block(attempt.getTryBlock()));
  }
  for (unsigned i = 0; i < attempt.getNumHandlers(); ++i) {
    const CXXCatchStmt& handler = *attempt.getHandler(i);
    const Saved visible(visible_);
    text += "} catch ";
    if (const VarDecl* caught = handler.getExceptionDecl()) {
      location_ = caught->getLocation();
      const std::string kind = exceptionKind(caught->getType());
      if (kind.empty()) refuse("catches " + nameOf(caught->getType()));
      if (!caught->getType()->isReferenceType()) refuse("catches an exception by value");
      const std::string name = declareLocal(*caught);
      text += llvm::formatv("let {0} as CxxException where {0}.isA(.{1}) ", name, kind);
    } else if (declared_.contains("error")) {
      text += "_ ";
    }
    text += "{\n" + indent(block(handler.getHandlerBlock()));
  }
  return text + "}\n";
}

}  // namespace smelt::translate::swift

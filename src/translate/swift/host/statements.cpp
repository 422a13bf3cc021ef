// Statements and loops.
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

/// `for (int i = first; i < bound; i += step)`, and its relatives.
struct Count {
  const VarDecl* counter = nullptr;
  const BinaryOperator* test = nullptr;
  int64_t step = 0;
};

std::optional<Count> countOf(const ForStmt& loop, const ASTContext& context) {
  const auto* start = dyn_cast_or_null<DeclStmt>(loop.getInit());
  if (!start || !start->isSingleDecl() || !loop.getCond() || !loop.getInc()) return std::nullopt;
  Count count = {dyn_cast<VarDecl>(start->getSingleDecl()),
                 dyn_cast<BinaryOperator>(bare(loop.getCond()))};
  if (!count.counter || !count.counter->getInit() || !count.counter->getType()->isIntegerType() ||
      !count.counter->getType()->isBuiltinType() || !count.test || !count.test->isRelationalOp() ||
      variableIn(count.test->getLHS()) != count.counter ||
      !count.test->getLHS()->getType()->isIntegerType() ||
      context.getIntWidth(count.counter->getType()) < 32) {
    return std::nullopt;
  }
  const Expr* step = bare(loop.getInc());
  if (const auto* unary = dyn_cast<UnaryOperator>(step)) {
    if (unary->isIncrementDecrementOp() && variableIn(unary->getSubExpr()) == count.counter) {
      count.step = unary->isIncrementOp() ? 1 : -1;
    }
  } else if (const auto* sum = dyn_cast<CompoundAssignOperator>(step)) {
    const std::optional<llvm::APSInt> by = sum->getRHS()->getIntegerConstantExpr(context);
    if (by && by->getActiveBits() < 31 && variableIn(sum->getLHS()) == count.counter) {
      if (sum->getOpcode() == BO_AddAssign) count.step = by->getExtValue();
      if (sum->getOpcode() == BO_SubAssign) count.step = -by->getExtValue();
    }
  }
  const bool rises = count.test->getOpcode() == BO_LT || count.test->getOpcode() == BO_LE;
  const bool falls = !rises && count.counter->getType()->isSignedIntegerType() &&
                     count.test->getLHS()->getType()->isSignedIntegerType();
  if ((rises && count.step > 0) || (falls && count.step < 0)) return count;
  return std::nullopt;
}

}  // namespace

const Stmt* bodyRunOnce(const Stmt& statement, const ASTContext& context) {
  const auto* loop = dyn_cast<DoStmt>(&statement);
  bool repeats = true;
  if (!loop || !loop->getCond()->EvaluateAsBooleanCondition(repeats, context) || repeats ||
      loop->getCond()->HasSideEffects(context)) {
    return nullptr;
  }
  return anyNode(loop, llvm::IsaPred<BreakStmt, ContinueStmt>) ? nullptr : loop->getBody();
}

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
  if (const auto* node = dyn_cast<AttributedStmt>(&statement)) return this->statement(node->getSubStmt());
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
      const bool entered = llvm::any_of(statements, [](const Stmt* other) {
        return anyNode(other, llvm::IsaPred<LabelStmt>);
      });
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
    if (function_->getType()->castAs<FunctionProtoType>()->isNothrow()) {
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
           }) + "\n";
  }
  if (const auto* ignored = dyn_cast<CastExpr>(&inner); ignored && ignored->getCastKind() == CK_ToVoid) {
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
           return code.discardable || inner.getType()->isVoidType() ? code.text : "_ = " + code.text;
         }) + "\n";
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
  const bool named = llvm::all_of(arms, [&](const Arm& arm) { return llvm::all_of(arm.labels, isName); });
  const auto plain = [&](const Expr* part) { return named ? part->IgnoreParenImpCasts() : part; };
  const std::string head = "switch " + attempt([&] { return typedValue(plain(choice.getCond())).text; });

  const Saved breakables(breakables_);
  breakables_.push_back({.isLoop = false});
  std::string cases;
  std::string last = "default:\n    break\n";
  for (auto [position, arm] : llvm::enumerate(arms)) {
    const bool isLast = position + 1 == arms.size();
    const bool falls = arm.fallsThrough();
    if (arm.isDefault && !isLast && (falls || (position > 0 && arms[position - 1].fallsThrough()))) {
      refuse("falls through a default that is not the last case");
    }
    std::vector<std::string> labels;
    for (const Expr* label : arm.labels) labels.push_back(value(plain(label)).text);
    std::string text = comments_.upTo(arm.place, cursor_);
    text += arm.isDefault ? "default:\n" : "case " + join(labels) + ":\n";

    const Saved visible(visible_);
    // A variable of one case is unknown to the next.
    const Saved names(names_);
    std::string lines = arm.statements.size() == 1 ? block(arm.statements[0]) : sequence(arm.statements);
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
  return "return " + attempt([&] { return (points ? address(result) : value(result)).text; }) + "\n";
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
      text += "let " + name + " as CxxException where " + name + ".isA(." + kind + ") ";
    } else if (declared_.contains("error")) {
      text += "_ ";
    }
    text += "{\n" + indent(block(handler.getHandlerBlock()));
  }
  return text + "}\n";
}

std::string Writer::loopBody(const Stmt* body, const Expr* step) {
  const Saved breakables(breakables_);
  breakables_.push_back({.step = step});
  return block(body);
}

std::string Writer::loop(const VarDecl* declared, const Expr* condition, const Stmt* body,
                         const Expr* step) {
  const Saved visible(visible_);
  const Saved prelude(prelude_, {});
  const Saved temporaries(temporaries_, {});
  std::string lines = declared ? declare(*declared) : "";
  std::string head = condition ? test(condition) : "true";
  if (declared || !prelude_.empty()) {
    lines = prelude_ + lines + "guard " + std::exchange(head, "true") + " else { break }\n";
  }
  std::string inner = loopBody(body, step);
  // An object with a destructor dies before the step.
  if (step && inner.find(".destroy() }") != std::string::npos) {
    if (anyNode(body, llvm::IsaPred<ContinueStmt>)) refuse("continues past a destructor");
    inner = braces("do", inner);
  }
  return braces("while " + head, lines + inner + (neverEnds(body) ? "" : statement(step)));
}

std::string Writer::forStatement(const ForStmt& loop) {
  if (std::optional<std::string> counted = countingLoop(loop)) return *counted;
  bool reused = false;
  if (const auto* start = dyn_cast_or_null<DeclStmt>(loop.getInit())) {
    reused = llvm::any_of(start->decls(), [&](const Decl* declaration) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      return variable && (declared_.count(variable->getNameAsString()) > 1 ||
                          variable->getType()->isRecordType());
    });
  }
  const std::set<std::string> outside = visible_;
  std::string text = statement(loop.getInit());
  text += this->loop(loop.getConditionVariable(), loop.getCond(), loop.getBody(), loop.getInc());
  if (!reused) return text;
  visible_ = outside;
  return braces("do", text);
}

std::optional<std::string> Writer::countingLoop(const ForStmt& loop) {
  const std::optional<Count> count = countOf(loop, context_);
  if (!count) return std::nullopt;
  const VarDecl& counter = *count->counter;
  const QualType type = counter.getType();
  const Expr* limit = count->test->getRHS();
  Effects effects = module_.catalog.effectsOf(loop.getBody());
  if (!effects.locals.insert(&counter).second || module_.has(Mark::Pinned, counter) ||
      module_.has(Mark::Written, counter) || !isInvariant(limit, effects)) {
    return std::nullopt;
  }
  const Interval first = boundsOf(counter.getInit());
  Interval last = boundsOf(limit);
  const bool same = context_.hasSameUnqualifiedType(type, limit->getType());
  const bool below = count->test->getOpcode() == BO_LT;
  // A signed counter that could not reach a wider bound would overflow, which is undefined.
  if (!same && (first.low < 0 || (!type->isSignedIntegerType() && !fits(last, type)))) return std::nullopt;
  if (!type->isSignedIntegerType() && (!below || count->step != 1) &&
      !fits({0, last.high + static_cast<double>(count->step)}, type)) {
    return std::nullopt;
  }

  const std::string spelled = module_.spell(type);
  const std::string range = attempt([&] {
    Code from = value(counter.getInit());
    Code to = same ? value(limit) : converted(value(limit), limit->getType(), type, Interval{});
    if (from.untyped && to.untyped) from = typed(from, spelled);
    if (below && count->step == 1 && (first.high <= last.low || from.text == "0")) {
      if (first.high > last.low) to = {unhidden("max", "Swift") + "(" + to.text + ", 0)"};
      return from.within(Binding::Postfix) + "..<" + to.within(Binding::Postfix);
    }
    const bool open = below || count->test->getOpcode() == BO_GT;
    return unhidden("stride", "Swift") + "(from: " + from.text + (open ? ", to: " : ", through: ") +
           to.text + ", by: " + std::to_string(count->step) + ")";
  });
  if (!same) last.high = std::min(last.high, limitsOf(type).high);
  counters_[&counter] = count->step > 0 ? Interval{first.low, last.high - below}
                                        : Interval{last.low, first.high};
  const Saved visible(visible_);
  const std::string name = declareLocal(counter);
  const bool used = anyNode(loop.getBody(), [&](const Stmt& node) {
    return isa<DeclRefExpr>(node) && variableIn(cast<Expr>(&node)) == &counter;
  });
  return braces("for " + (used ? name : "_") + " in " + range, loopBody(loop.getBody()));
}

std::string Writer::rangeLoop(const CXXForRangeStmt& loop) {
  const Expr* range = loop.getRangeInit();
  const QualType type = range->getType();
  const VarDecl& item = *loop.getLoopVariable();
  const std::string kind = libraryClass(type);
  if (loop.getInit()) refuse("has a range loop with an initialiser");
  if (!type->isConstantArrayType() && !isAmong(kind, "vector string initializer_list")) {
    refuse("loops over " + nameOf(type));
  }
  const QualType element = type->isArrayType() ? context_.getAsArrayType(type)->getElementType()
                                               : typeArgument(type);
  const QualType own = item.getType().getNonReferenceType();
  const bool refers = item.getType()->isReferenceType();
  if (element->isArrayType()) refuse("loops over the rows of an array");
  if (module_.spell(own) != module_.spell(element)) refuse("converts the elements of a range loop");
  if (refers && !isObject(own) && kind != "initializer_list" && !isTemporary(range) &&
      module_.catalog.effectsOf(loop.getBody()).written.overlaps(own)) {
    module_.mark(Mark::Pinned, item);
  }
  const bool points = passingOf(item) == Passing::Pointer;
  if (!points && !isObject(own) && module_.has(Mark::Pinned, item)) {
    refuse("takes the address of a range loop's variable");
  }

  std::string elements = attempt([&] {
    if (kind == "initializer_list") {
      if (points) refuse("takes the address of an element of a list");
      return value(range).text + " as [" + module_.spellNested(element) + "]";
    }
    if (type->isArrayType()) {
      return address(range).receiver() + (points ? ".addresses" : ".elements") +
             "(count: " + std::to_string(elementCount(type)) + ")";
    }
    const Saved keeps(keepsTemporaries_, points);
    return value(range).receiver() + (points ? ".addresses" : "");
  });
  if (isObject(own) && !refers) {
    requireDuplicable(own);
    elements += ".lazy.map({ $0.duplicate() })";
  }
  const Saved visible(visible_);
  const bool varies = !points && !isObject(own) && module_.has(Mark::Written, item);
  std::string head = (varies ? "for var " : "for ") + declareLocal(item);
  if (!points && module_.spell(own).ends_with('!')) head += ": " + module_.spell(own);
  return braces(head + " in " + elements, loopBody(loop.getBody()));
}

}  // namespace smelt::translate::swift

// Loops. One that counts becomes `for ... in` where that visits the same values.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// `for (int i = first; i < bound; i += step)`, and its relatives.
struct Count {
  const VarDecl* counter = nullptr;
  const Expr* first = nullptr;
  const BinaryOperator* test = nullptr;
  int64_t step = 0;
};

/// The variable that a loop starts by declaring or assigning, and its first value.
Count startOf(const ForStmt& loop) {
  if (const auto* start = dyn_cast_or_null<DeclStmt>(loop.getInit())) {
    const auto* counter =
        start->isSingleDecl() ? dyn_cast<VarDecl>(start->getSingleDecl()) : nullptr;
    return {counter, counter ? counter->getInit() : nullptr};
  }
  const auto* start = dyn_cast_or_null<BinaryOperator>(loop.getInit());
  if (!start || start->getOpcode() != BO_Assign) return {};
  return {variableIn(start->getLHS()), start->getRHS()};
}

size_t countUses(const Stmt* code, const VarDecl& variable) {
  size_t uses = 0;
  forEachNode(code, [&](const Stmt& node) {
    uses += isa<DeclRefExpr>(node) && variableIn(cast<Expr>(&node)) == &variable;
  });
  return uses;
}

std::optional<Count> countOf(const ForStmt& loop, const ASTContext& context) {
  if (!loop.getCond() || !loop.getInc()) return std::nullopt;
  Count count = startOf(loop);
  count.test = dyn_cast<BinaryOperator>(bare(loop.getCond()));
  if (!count.counter || !count.first || !count.counter->getType()->isIntegerType() ||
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

bool Writer::isOnlyCounter(const VarDecl& variable) {
  const QualType type = variable.getType();
  if (!variable.isLocalVarDecl() || !variable.hasLocalStorage() || !type->isIntegerType() ||
      type.isVolatileQualified() || expansion_ || module_.has(Mark::Captured, variable)) {
    return false;
  }
  const auto assigns = [&](const Stmt& node) {
    const auto* loop = dyn_cast<ForStmt>(&node);
    return loop && isa_and_nonnull<Expr>(loop->getInit()) && startOf(*loop).counter == &variable &&
           countUses(loop->getInit(), variable) == 1;
  };
  size_t inLoops = 0;
  bool escapes = false;
  forEachNode(outermost_->getBody(), [&](const Stmt& node) {
    const Expr* lvalue = isa<Expr>(node) ? addressed(cast<Expr>(&node)) : nullptr;
    escapes |= lvalue && variableIn(lvalue) == &variable;
    if (!assigns(node)) return;
    inLoops += countUses(&node, variable);
    escapes |= anyNode(cast<ForStmt>(node).getBody(), assigns);
  });
  return inLoops != 0 && !escapes && inLoops == countUses(outermost_->getBody(), variable);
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
  const bool declares = isa<DeclStmt>(loop.getInit());
  const bool isOwn = declares ? !module_.has(Mark::Written, counter)
                              : names_.contains(&counter) && isOnlyCounter(counter);
  if (!isOwn || !effects.locals.insert(&counter).second || module_.has(Mark::Pinned, counter) ||
      !isInvariant(limit, effects)) {
    return std::nullopt;
  }
  const Interval first = boundsOf(count->first);
  Interval last = boundsOf(limit);
  const bool same = context_.hasSameUnqualifiedType(type, limit->getType());
  const bool below = count->test->getOpcode() == BO_LT;
  // A signed counter that could not reach a wider bound would overflow, which is undefined.
  if (!same && (first.low < 0 || (!type->isSignedIntegerType() && !fits(last, type))))
    return std::nullopt;
  if (!type->isSignedIntegerType() && (!below || count->step != 1) &&
      !fits({0, last.high + static_cast<double>(count->step)}, type)) {
    return std::nullopt;
  }

  const std::string spelled = module_.spell(type);
  const std::string range = attempt([&] {
    Code from = value(count->first);
    Code to = same ? value(limit)
                   : Code{spelled + (fits(last, type) ? "(" : "(clamping: ") +
                          typedValue(limit).text + ")"};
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
  const Saved counters(counters_);
  counters_[&counter] =
      count->step > 0 ? Interval{first.low, last.high - below} : Interval{last.low, first.high};
  const Saved visible(visible_);
  const std::string name = declares ? declareLocal(counter) : names_.at(&counter);
  const bool used = countUses(loop.getBody(), counter) != 0;
  return braces("for " + (used ? name : "_") + " in " + range, loopBody(loop.getBody()));
}

std::string Writer::rangeLoop(const CXXForRangeStmt& loop) {
  const Expr* range = loop.getRangeInit();
  const QualType type = range->getType();
  const VarDecl& item = *loop.getLoopVariable();
  const std::string kind = libraryClass(type);
  if (loop.getInit()) refuse("has a range loop with an initialiser");
  if (!type->isConstantArrayType() && !isAmong(kind, "array vector string initializer_list")) {
    refuse("loops over " + nameOf(type));
  }
  const QualType element =
      type->isArrayType() ? context_.getAsArrayType(type)->getElementType() : typeArgument(type);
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
    if (kind.empty() || kind == "array") {
      const Code start = kind.empty() ? address(range) : elementsAt(range);
      return start.receiver() + (points ? ".addresses" : ".elements") +
             "(count: " + std::to_string(elementCount(kind.empty() ? type : arrayIn(type))) + ")";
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
  const std::string name = declareLocal(item);
  // A loop's own variable cannot be implicitly unwrapped.
  const bool unwraps = !points && module_.spell(own).ends_with('!');
  const std::string first =
      (varies ? "var " : "let ") + name + ": " + module_.spell(own) + " = " + name + "\n";
  return braces((varies && !unwraps ? "for var " : "for ") + name + " in " + elements,
                (unwraps ? first : "") + loopBody(loop.getBody()));
}

}  // namespace smelt::translate::swift

// Macros that keep their names: a constant becomes a Swift constant, and a statement such as an
// error check becomes one function. Any other is written out as it was expanded.
#include <clang/Lex/Lexer.h>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// The expansions of macros that a token starts, or ends, from the innermost outwards.
std::vector<FileID> expansionsAt(SourceLocation token, bool start, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  std::vector<FileID> expansions;
  while (token.isMacroID()) {
    if (sources.isMacroArgExpansion(token)) {
      token = sources.getImmediateSpellingLoc(token);
      continue;
    }
    const auto length = static_cast<int>(
        Lexer::MeasureTokenLength(sources.getSpellingLoc(token), sources, context.getLangOpts()));
    const FileID expansion = sources.getFileID(token);
    const bool borders =
        start ? sources.isAtStartOfImmediateMacroExpansion(token, &token)
              : sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length), &token);
    if (!borders) break;
    expansions.push_back(expansion);
  }
  return expansions;
}

std::string tokenAt(SourceLocation place, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  return Lexer::getSourceText(CharSourceRange::getTokenRange(sources.getSpellingLoc(place)),
                              sources, context.getLangOpts())
      .str();
}

/// Whether `part` is evaluated exactly once, and before anything else that `code` does.
bool comesFirst(const Stmt* code, const Expr& part, const ASTContext& context) {
  while (code && code != &part) {
    const auto* expression = dyn_cast<Expr>(code);
    const std::optional<Call> call = asCall(*code);
    if (const Stmt* once = bodyRunOnce(*code, context)) {
      code = once;
    } else if (call && !call->object && !call->arguments.empty()) {
      code = call->arguments[0];
    } else if (isa<CompoundStmt, DeclStmt, IfStmt>(code) || (expression && !call)) {
      const auto* operation = dyn_cast<BinaryOperator>(code);
      const bool rightFirst =
          operation && !operation->isLogicalOp() &&
          (operation->isAssignmentOp() || operation->getLHS()->isEvaluatable(context));
      code = rightFirst                 ? operation->getRHS()
             : code->children().empty() ? nullptr
                                        : *code->child_begin();
    } else {
      return false;
    }
  }
  return code != nullptr;
}

/// The name of the macro whose own text a token is.
std::string makerOf(const Expr& literal, const ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  SourceLocation token = literal.getBeginLoc();
  while (sources.isMacroArgExpansion(token)) token = sources.getImmediateSpellingLoc(token);
  return tokenAt(sources.getImmediateExpansionRange(token).getBegin(), context);
}

bool isMadeByPreprocessor(const Expr& literal, const SourceManager& sources) {
  const auto isMade = [&](SourceLocation token) {
    return sources.isWrittenInScratchSpace(sources.getSpellingLoc(token));
  };
  if (const auto* text = dyn_cast<StringLiteral>(&literal)) {
    return std::any_of(text->tokloc_begin(), text->tokloc_end(), isMade);
  }
  return isa<PredefinedExpr>(literal) ||
         (isa<IntegerLiteral>(literal) && isMade(literal.getBeginLoc()));
}

}  // namespace

std::optional<Code> Writer::macroConstant(const Expr& expression) {
  const QualType type = expression.getType();
  if (!expression.getBeginLoc().isMacroID() ||
      isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr>(expression) ||
      !type->isBuiltinType() || !type->isArithmeticType() || !expression.isPRValue()) {
    return std::nullopt;
  }
  const std::vector<FileID> ends = expansionsAt(expression.getEndLoc(), false, context_);
  std::optional<FileID> chosen;
  for (const FileID expansion : expansionsAt(expression.getBeginLoc(), true, context_)) {
    if (defining_.contains(expansion)) break;
    const SrcMgr::ExpansionInfo& info = sources_.getSLocEntry(expansion).getExpansion();
    if (llvm::is_contained(ends, expansion) && !info.isFunctionMacroExpansion()) chosen = expansion;
  }
  const auto isLocal = [](const Stmt& node) {
    const auto* name = dyn_cast<DeclRefExpr>(&node);
    return isa<SubstNonTypeTemplateParmExpr>(node) ||
           (name && name->getDecl()->getParentFunctionOrMethod());
  };
  if (!chosen || !expression.isEvaluatable(context_) || anyNode(&expression, isLocal))
    return std::nullopt;

  const SrcMgr::ExpansionInfo& info = sources_.getSLocEntry(*chosen).getExpansion();
  const std::string name = tokenAt(info.getExpansionLocStart(), context_);
  const SourceLocation definition = info.getSpellingLoc();
  if (sources_.isInSystemHeader(definition) || name.starts_with("__")) {
    static const std::map<std::string, std::string> known = {
        {"EXIT_SUCCESS", "EXIT_SUCCESS"},  {"EXIT_FAILURE", "EXIT_FAILURE"},
        {"RAND_MAX", "RAND_MAX"},          {"M_PI", "Double.pi"},
        {"INT_MAX", "Int32.max"},          {"INT_MIN", "Int32.min"},
        {"FLT_EPSILON", "Float.ulpOfOne"}, {"FLT_MAX", "Float.greatestFiniteMagnitude"}};
    return known.contains(name) ? std::optional(Code{known.at(name)}) : std::nullopt;
  }

  const Saved defining(defining_);
  defining_.insert(*chosen);
  const Saved expansion(expansion_, std::nullopt);
  const Saved declared(declared_, {});
  const std::string rest = ": " + module_.spell(type) + " = " + value(&expression).text + "\n";
  const std::string key = "#" + name + rest;
  const std::string own = module_.claimName(key, identifier(name));
  Item item = {{}, (module_.isLibrary ? "public let " : "let ") + own + rest};
  if (sources_.getFileEntryRefForID(sources_.getFileID(definition))) {
    item = {module_.program.placeOf(definition, sources_),
            module_.commentsAt(context_, definition).around(definition, item.text)};
  }
  module_.draft.items.emplace(key, item);
  return Code{own};
}

bool Writer::macroWrote(const Stmt& node) const {
  return node.getBeginLoc().isValid() &&
         sources_.getFileLoc(node.getBeginLoc()) == expansion_->start;
}

bool Writer::macroDeclares(const VarDecl& variable) const {
  return sources_.getFileLoc(variable.getLocation()) == expansion_->start;
}

std::optional<Code> Writer::macroParameter(const Expr& expression) {
  const QualType type = expression.getType();
  const SourceLocation begin = expression.getBeginLoc();
  if (!expansion_ || !begin.isMacroID() || type->isVoidType() ||
      sources_.getExpansionLoc(begin) != expansion_->start ||
      (expression.isGLValue() && !isObject(type))) {
    return std::nullopt;
  }
  const Expr& literal = *bare(&expression)->IgnoreParenImpCasts();
  const bool made = macroWrote(literal) && isMadeByPreprocessor(literal, sources_);
  const Expr& inner = *expression.IgnoreParens();
  if (!made && anyNode(&literal, [&](const Stmt& node) { return macroWrote(node); }))
    return std::nullopt;

  const auto fileRange = [&](const Stmt& node) {
    return std::pair(sources_.getFileLoc(node.getBeginLoc()),
                     sources_.getFileLoc(node.getEndLoc()));
  };
  int uses = 0;
  forEachNode(expansion_->whole, [&](const Stmt& node) {
    uses += node.getStmtClass() == literal.getStmtClass() &&
            fileRange(node) == fileRange(literal) &&
            cast<Expr>(node).getType() == literal.getType();
  });
  const bool steady =
      made || expression.isEvaluatable(context_) ||
      (variableIn(&inner) && isInvariant(&inner, module_.catalog.effectsOf(expansion_->whole)));
  const bool eager = steady || (uses == 1 && comesFirst(expansion_->whole, expression, context_));

  Code given;
  {
    const Saved expansion(expansion_, std::nullopt);
    const Saved tries(tries_, false);
    given = value(&expression);
    if (tries_ || !prelude_.empty()) refuse("gives a macro an argument that throws");
  }
  const std::string spelled = module_.spell(type);
  const auto [known, isNew] = expansion_->names.try_emplace(
      given.text + ":" + spelled +
      (made ? "" : std::to_string(fileRange(literal).first.getRawEncoding())));
  if (isNew) {
    const auto* text = dyn_cast<StringLiteral>(&literal);
    const bool whole = made && (!text || text->getNumConcatenated() == 1);
    const bool isFile = whole && text && makerOf(literal, context_) == "__FILE__";
    const bool isLine = made && isa<IntegerLiteral>(literal);
    const SourceLocation parameter =
        sources_.getImmediateExpansionRange(literal.getBeginLoc()).getBegin();
    const std::string wanted = isFile   ? "file"
                               : isLine ? "line"
                               : made   ? "text"
                                        : tokenAt(parameter, context_);
    // A parameter is visible in the whole function, so no variable of the macro may have its name.
    std::set<std::string> taken;
    forEachNode(expansion_->whole, [&](const Stmt& node) {
      if (const auto* group = dyn_cast<DeclStmt>(&node)) {
        for (const Decl* one : group->decls())
          taken.insert(cast<NamedDecl>(one)->getNameAsString());
      }
    });
    for (const auto& [key, other] : expansion_->names)
      taken.insert(other.substr(0, other.find('(')));
    const std::string name =
        unusedName(identifier(wordsOf(wanted).empty() ? "argument" : wordsOf(wanted)), taken);
    known->second = eager ? name : name + "()";
    // The place of a failure is of use only as a place in the Swift.
    if (whole && expansion_->fails) {
      const char* place = isFile ? " = #fileID" : isLine ? " = #line" : " = #function";
      expansion_->places.push_back(name + ": " + spelled + place);
    } else {
      const std::string lazy = "@autoclosure () -> " + module_.spellNested(type);
      expansion_->parameters.push_back("_ " + name + ": " + (eager ? spelled : lazy));
      expansion_->arguments.push_back(given.text);
    }
  }
  return Code{.text = known->second, .optional = !eager && spelled.ends_with('!')};
}

std::optional<std::string> Writer::macroCall(const Stmt& statement) {
  const SourceLocation begin = statement.getBeginLoc();
  const LangOptions& language = context_.getLangOpts();
  if (expansion_ || isa<DeclStmt>(statement) || !begin.isMacroID() ||
      !statement.getEndLoc().isMacroID()) {
    return std::nullopt;
  }
  const CharSourceRange use = sources_.getExpansionRange(begin);
  const auto isUsersToken = [&](const Stmt& node) {
    return !sources_.isInSystemHeader(sources_.getSpellingLoc(node.getBeginLoc()));
  };
  if (use.getBegin() == use.getEnd() || !isUsersToken(statement) ||
      sources_.getExpansionLoc(statement.getEndLoc()) != use.getBegin() ||
      !Lexer::isAtStartOfMacroExpansion(begin, sources_, language) ||
      !Lexer::isAtEndOfMacroExpansion(statement.getEndLoc(), sources_, language) ||
      sources_.getFileLoc(begin) != use.getBegin()) {
    return std::nullopt;
  }

  Expansion done;
  std::string lines;
  try {
    const bool fails = module_.catalog.effectsOf(&statement).ends;
    const Saved expansion(
        expansion_,
        std::optional(Expansion{.start = use.getBegin(), .whole = &statement, .fails = fails}));
    const Saved breakables(breakables_, {});
    const Saved visible(visible_, {});
    const Stmt* once = bodyRunOnce(statement, context_);
    lines = block(once ? once : &statement);
    done = *expansion_;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
  if (!hasStatement(lines)) return "";

  llvm::append_range(done.parameters, done.places);
  const std::string rest =
      braces("(" + join(done.parameters) + (done.throws ? ") throws" : ")"), lines);
  const std::string macro = tokenAt(use.getBegin(), context_);
  const std::string key = "#" + macro + rest;
  const SourceLocation definition = sources_.getSpellingLoc(begin);
  const std::string name = module_.claimName(key, identifier(macro));
  module_.draft.items.emplace(
      key,
      Item{module_.program.placeOf(definition, sources_),
           module_.commentsAt(context_, definition).around(definition, "func " + name + rest)});
  if (done.throws) noteThrow();
  return (done.throws ? "try " : "") + unhidden(name) + "(" + join(done.arguments) + ")\n";
}

}  // namespace smelt::translate::swift

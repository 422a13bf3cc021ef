#include "compiler/frontend/concessions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/nvcc_dialect.h"

namespace smelt {
namespace {

using Error = DiagnosticLog::Error;
using clang::SourceLocation;

constexpr unsigned jumpErrors[] = {clang::diag::err_goto_into_protected_scope,
                                   clang::diag::err_switch_into_protected_scope};

/// The declarations that an error may concern.
struct Declarations : clang::DynamicRecursiveASTVisitor {
  std::vector<const clang::FunctionDecl*> templates;
  /// Variables that leave nothing to undo at the end of their scope.
  std::set<SourceLocation> plainLocals;

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    if (function->isTemplated() && function->getParentFunctionOrMethod() == nullptr) {
      templates.push_back(function);
    }
    return true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    const clang::QualType type = variable->getType();
    if (variable->isLocalVarDecl() && !type->isDependentType() && !type->isReferenceType() &&
        type.isDestructedType() == clang::QualType::DK_none) {
      plainLocals.insert(variable->getLocation());
    }
    return true;
  }
};

bool isJump(const Error& error) { return llvm::is_contained(jumpErrors, error.id); }

bool passesOnlyPlainLocals(const Error& jump, const Declarations& declarations) {
  return llvm::all_of(jump.notes, [&](const DiagnosticLog::Remark& note) {
    return (note.id == clang::diag::note_protected_by_variable_init ||
            note.id == clang::diag::note_protected_by_variable_non_pod) &&
           declarations.plainLocals.contains(note.place);
  });
}

/// The spaces of the template that an explicit instantiation would match if it repeated them.
std::vector<const char*> spacesOmittedBy(const Error& error, const Declarations& declarations) {
  if (error.id != clang::diag::err_explicit_instantiation_not_known) return {};
  const auto note =
      std::ranges::find(error.notes, clang::diag::note_cuda_ovl_candidate_target_mismatch,
                        &DiagnosticLog::Remark::id);
  if (note == error.notes.end()) return {};
  const auto found =
      std::ranges::find(declarations.templates, note->place, &clang::Decl::getLocation);
  if (found == declarations.templates.end()) return {};
  if ((*found)->hasAttr<clang::CUDAGlobalAttr>()) return {"__global__"};
  if ((*found)->hasAttr<clang::CUDAHostAttr>()) return {"__host__", "__device__"};
  return {"__device__"};
}

void insertMacros(clang::Preprocessor& preprocessor, std::span<const char* const> names,
                  SourceLocation place) {
  auto tokens = std::make_unique<clang::Token[]>(names.size());
  for (const auto& [index, name] : llvm::enumerate(names)) {
    tokens[index].startToken();
    tokens[index].setKind(clang::tok::identifier);
    tokens[index].setIdentifierInfo(preprocessor.getIdentifierInfo(name));
    tokens[index].setLocation(place);
  }
  preprocessor.EnterTokenStream(std::move(tokens), names.size(), /*DisableMacroExpansion=*/false,
                                /*IsReinject=*/false);
}

}  // namespace

void Concessions::applyTo(clang::CompilerInstance& compiler,
                          std::function<void(const clang::Token&)> onlooker) {
  keywords_.clear();
  compiler.getPreprocessor().setTokenWatcher(
      [this, &compiler, onlooker = std::move(onlooker)](const clang::Token& token) {
        onlooker(token);
        watch(compiler, token);
      });
  if (!allowsJumps_) return;
  for (const unsigned error : jumpErrors) {
    lowerError(compiler.getDiagnostics(), error, clang::diag::Severity::Warning);
  }
}

void Concessions::watch(clang::CompilerInstance& compiler, const clang::Token& token) {
  namespace tok = clang::tok;
  if (!lateTemplates_.empty()) {
    compiler.getLangOpts().DelayedTemplateParsing =
        isInLateTemplate(compiler.getSourceManager(), token.getLocation());
  }
  if (token.is(tok::kw_template) && !followsQualifier_) {
    const auto spaces = omittedSpaces_.find(keywords_.size());
    if (spaces != omittedSpaces_.end()) {
      insertMacros(compiler.getPreprocessor(), spaces->second, token.getLocation());
    }
    keywords_.push_back(token.getLocation());
  }
  followsQualifier_ = token.isOneOf(tok::coloncolon, tok::period, tok::arrow);
}

bool Concessions::learnFrom(clang::CompilerInstance& compiler, std::span<const Error> errors) {
  if (!compiler.hasASTContext()) return false;
  const clang::SourceManager& sources = compiler.getSourceManager();
  Declarations declarations;
  declarations.TraverseAST(compiler.getASTContext());

  bool hasLearnt = false;
  for (const Error& error : errors) {
    if (error.place.isInvalid() || sources.isInSystemHeader(error.place)) continue;
    const auto precedesError = [&](SourceLocation place) {
      return place.isValid() && sources.isBeforeInTranslationUnit(place, error.place);
    };
    if (const auto spaces = spacesOmittedBy(error, declarations); !spaces.empty()) {
      const size_t before = llvm::partition_point(keywords_, precedesError) - keywords_.begin();
      hasLearnt |= omittedSpaces_.emplace(before - 1, spaces).second;
    }
    for (const clang::FunctionDecl* function : declarations.templates) {
      const clang::Stmt* body =
          function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
      if (body != nullptr && precedesError(function->getLocation()) &&
          !precedesError(body->getEndLoc())) {
        hasLearnt |= lateTemplates_.insert(extentOf(sources, function->getSourceRange())).second;
      }
    }
  }
  const auto isHarmless = [&](const Error& error) {
    return !isJump(error) || passesOnlyPlainLocals(error, declarations);
  };
  if (!allowsJumps_ && llvm::any_of(errors, isJump) && llvm::all_of(errors, isHarmless)) {
    allowsJumps_ = hasLearnt = true;
  }
  return hasLearnt;
}

Concessions::Extent Concessions::extentOf(const clang::SourceManager& sources,
                                          clang::SourceRange range) {
  const SourceLocation first = sources.getExpansionLoc(range.getBegin());
  return {sources.getFilename(first).str(), sources.getFileOffset(first),
          sources.getFileOffset(sources.getExpansionLoc(range.getEnd()))};
}

bool Concessions::isInLateTemplate(const clang::SourceManager& sources,
                                   SourceLocation place) const {
  if (place.isInvalid()) return false;
  const SourceLocation written = sources.getExpansionLoc(place);
  const unsigned offset = sources.getFileOffset(written);
  return llvm::any_of(lateTemplates_, [&](const Extent& each) {
    return each.first <= offset && offset <= each.last && each.file == sources.getFilename(written);
  });
}

}  // namespace smelt

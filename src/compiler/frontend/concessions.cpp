#include "compiler/frontend/concessions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/nvcc_dialect.h"
#include "compiler/frontend/repairs.h"

namespace smelt {
namespace {

using Error = DiagnosticLog::Error;
using clang::SourceLocation;

constexpr unsigned jumpErrors[] = {clang::diag::err_goto_into_protected_scope,
                                   clang::diag::err_switch_into_protected_scope};

bool isForHost(const clang::FunctionDecl& function) {
  return !function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAGlobalAttr>();
}

bool isForDevice(const clang::FunctionDecl& function) {
  return !isForHost(function) && !function.hasAttr<clang::CUDAHostAttr>();
}

bool isJump(const Error& error) { return llvm::is_contained(jumpErrors, error.id); }

bool passesOnlyPlainLocals(const Error& jump, const RefusedSource& source) {
  return llvm::all_of(jump.notes, [&](const DiagnosticLog::Remark& note) {
    return (note.id == clang::diag::note_protected_by_variable_init ||
            note.id == clang::diag::note_protected_by_variable_non_pod) &&
           source.plainLocals.contains(note.place);
  });
}

}  // namespace

/// Clang's question whether to skip a body is its only callback just before one.
class Concessions::BodyReader : public clang::ASTConsumer {
 public:
  explicit BodyReader(const Concessions& concessions) : concessions_(concessions) {}

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    clang::FunctionDecl* function = declaration->getAsFunction();
    if (function == nullptr) return false;
    const clang::SourceManager& sources = function->getASTContext().getSourceManager();
    if (isForHost(*function) &&
        concessions_.hostFunctions_.contains(extentOf(sources, function->getLocation()))) {
      allowOnBothSides(*function);
      // So it is never compiled for the device.
      function->setImplicitlyInline();
    }
    return concessions_.skipsDeviceCode_ && isForDevice(*function);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (clang::Decl* declaration : declarations) keepStubs(*declaration);
    return true;
  }

 private:
  /// The host gets a stub that launches a kernel only if the kernel has a body.
  static void keepStubs(clang::Decl& declaration) {
    auto* kernel = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (kernel != nullptr && kernel->hasSkippedBody() && kernel->hasAttr<clang::CUDAGlobalAttr>()) {
      const SourceLocation place = kernel->getLocation();
      kernel->setBody(clang::CompoundStmt::Create(kernel->getASTContext(), {}, {}, place, place));
    }
    if (!llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) return;
    for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls())
      keepStubs(*inner);
  }

  const Concessions& concessions_;
};

std::unique_ptr<clang::ASTConsumer> Concessions::applyTo(
    clang::CompilerInstance& compiler, std::function<void(const clang::Token&)> onlooker) {
  edits_.beginReading();
  compiler.getPreprocessor().setTokenWatcher(
      [this, &compiler, onlooker = std::move(onlooker)](const clang::Token& token) {
        onlooker(token);
        watch(compiler, token);
      });
  if (allowsJumps_) {
    for (const unsigned error : jumpErrors) {
      lowerError(compiler.getDiagnostics(), error, clang::diag::Severity::Warning);
    }
  }
  compiler.getFrontendOpts().SkipFunctionBodies = skipsDeviceCode_ || !hostFunctions_.empty();
  return std::make_unique<BodyReader>(*this);
}

void Concessions::watch(clang::CompilerInstance& compiler, const clang::Token& token) {
  if (!lateTemplates_.empty()) {
    compiler.getLangOpts().DelayedTemplateParsing =
        isInLateTemplate(compiler.getSourceManager(), token.getLocation());
  }
  edits_.watch(compiler.getPreprocessor(), token);
}

bool Concessions::learnFrom(clang::CompilerInstance& compiler, std::span<const Error> errors) {
  if (!compiler.hasASTContext()) return false;
  const RefusedSource source(compiler.getASTContext());

  bool hasLearnt = false;
  for (const Error& error : errors) hasLearnt |= learnFrom(error, source);
  const auto isHarmless = [&](const Error& error) {
    return !isJump(error) || passesOnlyPlainLocals(error, source);
  };
  if (!allowsJumps_ && llvm::any_of(errors, isJump) && llvm::all_of(errors, isHarmless)) {
    allowsJumps_ = hasLearnt = true;
  }
  if (!hasLearnt && !convertsBuiltins_) {
    convertsBuiltins_ = hasLearnt = convertBuiltins(source, edits_);
  }
  const auto isInDeviceCode = [&](const Error& error) {
    return llvm::any_of(llvm::make_pointee_range(source.definitionsAround(error.place)),
                        isForDevice);
  };
  if (!hasLearnt && !source.isDevice && !skipsDeviceCode_) {
    skipsDeviceCode_ = hasLearnt = llvm::any_of(errors, isInDeviceCode);
  }
  return hasLearnt;
}

bool Concessions::learnFrom(const Error& error, const RefusedSource& source) {
  if (error.place.isInvalid() || isJump(error)) return false;
  const std::optional<size_t> index = edits_.indexOf(error.place);
  if (index && !repaired_.contains({error.id, *index}) &&
      repairError(error, *index, source, edits_)) {
    return repaired_.emplace(error.id, *index).second;
  }
  bool hasLearnt = false;
  for (const clang::FunctionDecl* function : source.definitionsAround(error.place)) {
    if (function->isTemplated() && !source.sources.isInSystemHeader(error.place)) {
      const Extent whole = extentOf(source.sources, function->getSourceRange());
      hasLearnt |= lateTemplates_.insert(whole).second;
    }
    if (source.isDevice && isForHost(*function)) {
      hasLearnt |= hostFunctions_.insert(extentOf(source.sources, function->getLocation())).second;
    }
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

// Clang has no callback for a declaration that it has read and not yet checked. An attribute's
// handler runs at that moment, so a pragma puts an attribute of ours on every declaration.
#include "compiler/frontend/nvcc_dialect.h"

#include <vector>

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/retired_names.h"
#include "compiler/frontend/token_edits.h"

namespace smelt {
namespace {

using clang::FunctionDecl;

/// A set of the execution spaces that a declaration names.
enum Space : unsigned { Unnamed = 0, Host = 1, Device = 2, HostDevice = 3, Global = 4 };

template <class Attribute>
bool names(const FunctionDecl& function) {
  const auto* attribute = function.getAttr<Attribute>();
  return attribute != nullptr && !attribute->isImplicit();
}

unsigned spacesOf(const FunctionDecl& function) {
  if (names<clang::CUDAGlobalAttr>(function)) return Global;
  return (names<clang::CUDAHostAttr>(function) ? Host : Unnamed) |
         (names<clang::CUDADeviceAttr>(function) ? Device : Unnamed);
}

void setSpaces(FunctionDecl& function, unsigned spaces) {
  if (spacesOf(function) == spaces) return;
  clang::ASTContext& context = function.getASTContext();
  function.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAGlobalAttr>();
  if ((spaces & Host) != 0) function.addAttr(clang::CUDAHostAttr::Create(context));
  if ((spaces & Device) != 0) function.addAttr(clang::CUDADeviceAttr::Create(context));
  if ((spaces & Global) != 0) function.addAttr(clang::CUDAGlobalAttr::Create(context));
}

bool isInSystemHeader(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
}

/// The program's earlier functions of the same name and scope.
std::vector<FunctionDecl*> namesakesOf(FunctionDecl& function) {
  std::vector<FunctionDecl*> found;
  clang::DeclContext* scope = function.getDeclContext()->getRedeclContext();
  if (scope->isFunctionOrMethod()) return found;
  for (clang::NamedDecl* other : scope->lookup(function.getDeclName())) {
    FunctionDecl* earlier = other->getAsFunction();
    if (earlier != nullptr && !earlier->isImplicit() && !isInSystemHeader(*earlier)) {
      found.push_back(earlier);
    }
  }
  return found;
}

/// Whether the two would be Clang's overloads for each side, which nvcc does not have.
bool areOverloadsBySide(const FunctionDecl& earlier, const FunctionDecl& later) {
  const unsigned before = spacesOf(earlier);
  const unsigned now = spacesOf(later);
  if (before >= HostDevice || now >= HostDevice) return false;
  return earlier.isDefined() || (before != Unnamed && now != Unnamed);
}

/// With nvcc, a function runs in every space that any of its declarations names.
void mergeSpaces(clang::Sema& sema, FunctionDecl& function) {
  std::vector<FunctionDecl*> twins = namesakesOf(function);
  std::erase_if(twins, [&](FunctionDecl* earlier) {
    return sema.IsOverload(&function, earlier, /*UseMemberUsingDeclRules=*/false,
                           /*ConsiderCudaAttrs=*/false);
  });
  if (twins.size() != 1) return;
  FunctionDecl& earlier = *twins.front();
  unsigned spaces = spacesOf(earlier) | spacesOf(function);
  if (spacesOf(earlier) == spacesOf(function) || spaces > Global) return;
  if (areOverloadsBySide(earlier, function)) return;
  // What has been compiled already cannot move.
  if (earlier.isDefined() && spaces != spacesOf(earlier)) return;
  if (spacesOf(earlier) == Unnamed && spaces == Device) spaces = HostDevice;
  for (FunctionDecl* declaration : earlier.redecls()) setSpaces(*declaration, spaces);
  setSpaces(function, spaces);
}

/// `template <> void kernel<int>(...)` has its template's spaces, whichever it names.
void inheritFromTemplate(FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  if (lists == 0 || !function.getTemplateParameterList(lists - 1)->empty()) return;
  std::optional<unsigned> spaces;
  for (const FunctionDecl* earlier : namesakesOf(function)) {
    if (spaces && *spaces != spacesOf(*earlier)) return;
    spaces = spacesOf(*earlier);
  }
  if (!spaces || (*spaces == Unnamed && spacesOf(function) != Unnamed)) return;
  // Its body may be for the device alone, and the host compiles an inline one only if it is called.
  if (spacesOf(function) == Device && *spaces == HostDevice) function.setImplicitlyInline();
  setSpaces(function, *spaces);
}

void adaptFunction(clang::Sema& sema, FunctionDecl& function) {
  if (function.isDefaulted() && !function.isOutOfLine() && !function.isVirtualAsWritten()) {
    // nvcc infers where such a function runs, whatever it says.
    setSpaces(function, Unnamed);
    return;
  }
  mergeSpaces(sema, function);
  inheritFromTemplate(function);
  // A __host__ __device__ function may throw or call host code, so long as no kernel reaches it.
  // Clang grants that to inline functions only.
  if (sema.getLangOpts().CUDAIsDevice && spacesOf(function) == HostDevice) {
    function.setImplicitlyInline();
  }
}

bool mayRunCodeToExist(clang::Sema& sema, const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  // AliasRemover does not see what a variable template makes.
  if (variable.isTemplated() && !variable.isLocalVarDecl()) return false;
  if (type->isDependentType()) return !type->isArrayType();
  if (!type->isRecordType() || !sema.isCompleteType(variable.getLocation(), type)) return false;
  const clang::CXXRecordDecl& record = *type->getAsCXXRecordDecl();
  return record.hasNonTrivialDefaultConstructor() || record.hasNonTrivialDestructor();
}

/// nvcc takes a __shared__ variable of a type with a constructor or destructor, and runs neither.
void adaptVariable(clang::Sema& sema, clang::VarDecl& variable) {
  if (!variable.hasAttr<clang::CUDASharedAttr>() || variable.hasExternalStorage()) return;
  clang::ASTContext& context = variable.getASTContext();
  const clang::QualType type = variable.getType();
  if (type->isArrayType() && !type->getBaseElementTypeUnsafe()->isScalarType()) {
    variable.addAttr(clang::LoaderUninitializedAttr::CreateImplicit(context));
  } else if (mayRunCodeToExist(sema, variable)) {
    // Clang refuses the attribute above on a single object. It builds no initialiser for an alias
    // either, and its code generator does not look for that attribute on a local variable.
    variable.addAttr(clang::AliasAttr::CreateImplicit(context, ""));
    variable.addAttr(clang::NoDestroyAttr::CreateImplicit(context));
    // Nor does it instantiate an alias's type, unless it is asked for the alignment.
    if (type->isDependentType()) {
      variable.addAttr(clang::AlignedAttr::CreateImplicit(context, /*IsAlignmentExpr=*/false,
                                                          variable.getTypeSourceInfo()));
    }
  }
}

/// Clang refuses its attribute for managed variables outside HIP, but generates the code anyway.
void adaptManaged(clang::VarDecl& variable) {
  const auto isMark = [](const clang::AnnotateAttr* note) {
    return note->getAnnotation() == "smelt.managed";
  };
  if (llvm::none_of(variable.specific_attrs<clang::AnnotateAttr>(), isMark)) return;
  // An annotation would reach the IR, as a use of the variable.
  variable.dropAttr<clang::AnnotateAttr>();
  if (variable.isStaticLocal()) return;
  variable.addAttr(clang::HIPManagedAttr::CreateImplicit(variable.getASTContext()));
  // The host provides the storage, even if only kernels use it.
  if (!variable.hasExternalStorage())
    variable.addAttr(clang::UsedAttr::CreateImplicit(variable.getASTContext()));
}

class DialectAttribute : public clang::ParsedAttrInfo {
 public:
  DialectAttribute() {
    static constexpr Spelling spellings[] = {{clang::ParsedAttr::AS_GNU, "smelt_nvcc_dialect"}};
    Spellings = spellings;
    IsSupportedByPragmaAttribute = 1;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr&) const override {
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) adaptManaged(*variable);
    // Libraries that know Clang rely on its own rules.
    if (declaration->isInvalidDecl() || isInSystemHeader(*declaration)) return AttributeApplied;
    if (auto* function = llvm::dyn_cast<FunctionDecl>(declaration)) adaptFunction(sema, *function);
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      adaptVariable(sema, *variable);
    }
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<DialectAttribute> registration("smelt_nvcc_dialect", "");

/// The code generator would take adaptVariable's attribute at its word outside a function.
class AliasRemover : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (clang::Decl* declaration : declarations) visit(*declaration);
    return true;
  }

 private:
  static void visit(clang::Decl& declaration) {
    if (declaration.hasAttr<clang::CUDASharedAttr>()) declaration.dropAttr<clang::AliasAttr>();
    if (!llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) return;
    for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls()) visit(*inner);
  }
};

bool lacksDefinition(const clang::VarDecl& variable) {
  // threadIdx and its kin are weak, and have no storage.
  return (variable.hasAttr<clang::CUDADeviceAttr>() ||
          variable.hasAttr<clang::CUDAConstantAttr>()) &&
         !variable.hasAttr<clang::CUDASharedAttr>() && !variable.isWeak() &&
         variable.hasExternalStorage() && variable.getDefinition() == nullptr &&
         !variable.getType()->isIncompleteType();
}

class ExternDefiner : public clang::ASTConsumer {
 public:
  explicit ExternDefiner(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!context.getDiagnostics().hasErrorOccurred()) visit(*context.getTranslationUnitDecl());
  }

 private:
  void visit(clang::DeclContext& scope) {
    for (clang::Decl* declaration : scope.decls()) {
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        visit(*llvm::cast<clang::DeclContext>(declaration));
      }
      auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && lacksDefinition(*variable) && variable->isUsed()) {
        define(*variable);
      }
    }
  }

  void define(clang::VarDecl& variable) {
    variable.setStorageClass(clang::SC_None);
    compiler_.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(&variable));
    clang::DiagnosticsEngine& engine = compiler_.getDiagnostics();
    if (engine.getIgnoreAllWarnings()) return;
    engine.Report(variable.getLocation(),
                  engine.getCustomDiagID(clang::DiagnosticsEngine::Warning,
                                         "without -rdc, this file gets its own copy of %0"))
        << &variable;
  }

  clang::CompilerInstance& compiler_;
};

/// nvcc parses the preprocessor's output, so `#define UNROLL #pragma unroll` works there. Here it
/// becomes `_Pragma("unroll")`.
class PragmaMacros : public clang::PPCallbacks {
 public:
  explicit PragmaMacros(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    if (macro.isFunctionLike() || body.size() < 2 || body[0].isNot(clang::tok::hash) ||
        preprocessor_.getSpelling(body[1]) != "pragma") {
      return;
    }
    std::string words;
    for (const clang::Token& token : body.drop_front(2)) {
      words += preprocessor_.getSpelling(token) + " ";
    }
    clang::MacroInfo* replacement = preprocessor_.AllocateMacroInfo(macro.getDefinitionLoc());
    replacement->setDefinitionEndLoc(macro.getDefinitionEndLoc());
    replacement->setIsAllowRedefinitionsWithoutWarning(true);
    replacement->setTokens(keep("_Pragma(\"" + clang::Lexer::Stringify(words) + "\")"),
                           preprocessor_.getPreprocessorAllocator());
    preprocessor_.appendDefMacroDirective(name.getIdentifierInfo(), replacement);
  }

 private:
  /// Copies the text to where its tokens can point.
  std::vector<clang::Token> keep(const std::string& text) {
    clang::Token whole;
    whole.startToken();
    whole.setKind(clang::tok::string_literal);
    preprocessor_.CreateString(text, whole);
    return lexText(preprocessor_, {whole.getLiteralData(), text.size()}, whole.getLocation());
  }

  clang::Preprocessor& preprocessor_;
};

}  // namespace

void lowerError(clang::DiagnosticsEngine& engine, unsigned error, clang::diag::Severity severity) {
  // An error does not become a warning in one step.
  engine.setSeverity(error, clang::diag::Severity::Ignored, {});
  engine.setSeverity(error, severity, {});
}

void allowOnBothSides(FunctionDecl& function) {
  for (FunctionDecl* each : function.redecls()) {
    if (each->hasAttr<clang::CUDADeviceAttr>()) continue;
    each->addAttr(clang::CUDAHostAttr::CreateImplicit(each->getASTContext()));
    each->addAttr(clang::CUDADeviceAttr::CreateImplicit(each->getASTContext()));
  }
}

std::unique_ptr<clang::ASTConsumer> createDialectConsumer() {
  return std::make_unique<AliasRemover>();
}

std::unique_ptr<clang::ASTConsumer> createExternDefiner(clang::CompilerInstance& compiler) {
  return std::make_unique<ExternDefiner>(compiler);
}

void adoptNvccDialect(clang::CompilerInstance& compiler) {
  using clang::diag::Severity;
  offerRetiredNames(compiler);
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<PragmaMacros>(preprocessor));
  preprocessor.setPredefines(
      "#pragma clang attribute smelt.push(__attribute__((smelt_nvcc_dialect)), "
      "apply_to = any(function, variable))\n" +
      preprocessor.getPredefines());

  clang::DiagnosticsEngine& engine = compiler.getDiagnostics();
  lowerError(engine, clang::diag::err_pragma_attribute_no_pop_eof, Severity::Ignored);
  lowerError(engine, clang::diag::err_pragma_loop_precedes_nonloop, Severity::Warning);
  lowerError(engine, clang::diag::err_pragma_loop_compatibility, Severity::Warning);
  // Clang then drops adaptVariable's attribute, and judges the initialiser that the source gave.
  lowerError(engine, clang::diag::err_alias_is_definition, Severity::Ignored);
  // As in `__device__ __shared__ int x;`.
  lowerError(engine, clang::diag::err_cuda_nonstatic_constdev, Severity::Warning);
}

}  // namespace smelt

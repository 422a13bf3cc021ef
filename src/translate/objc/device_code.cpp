// Takes out of the host code what only the device runs.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "translate/objc/editor.h"

namespace smelt::translate::objc {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

/// Whether it is written `__device__` and not `__host__`.
bool isDeviceOnly(const FunctionDecl& function) {
  const auto* attribute = function.getAttr<clang::CUDADeviceAttr>();
  const auto* host = function.getAttr<clang::CUDAHostAttr>();
  return attribute != nullptr && !attribute->isImplicit() &&
         (host == nullptr || host->isImplicit());
}

/// Whether host code could not even name something that `code` uses, such as threadIdx.
bool usesDeviceLibrary(const clang::Stmt* code, const Editor& editor) {
  if (code == nullptr) return false;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(code)) {
    const clang::ValueDecl& target = *reference->getDecl();
    if (!editor.isUsers(target) && target.hasAttr<clang::CUDADeviceAttr>() &&
        !target.hasAttr<clang::CUDAHostAttr>()) {
      return true;
    }
  }
  return llvm::any_of(code->children(),
                      [&](auto* part) { return usesDeviceLibrary(part, editor); });
}

/// A type that depends on a template's parameters may show its namespace in only one of them.
std::string spellingsOf(clang::QualType type) {
  return type.getAsString() + " " + type.getCanonicalType().getAsString();
}

/// Host code never has a fragment or a group, so no class that holds one passes to a kernel.
bool isDeviceField(const clang::Decl& declaration) {
  static const llvm::Regex deviceType("(^|[ <])(cooperative_groups|nvcuda)::");
  const auto* field = llvm::dyn_cast<clang::FieldDecl>(&declaration);
  return field != nullptr && deviceType.match(spellingsOf(field->getType()));
}

/// The name of what a declaration only gives another name to; or empty.
std::string aliasedName(const clang::Decl& declaration) {
  if (const auto* type = llvm::dyn_cast<clang::TypedefNameDecl>(&declaration)) {
    return spellingsOf(type->getUnderlyingType());
  }
  const clang::NamedDecl* target = nullptr;
  if (const auto* alias = llvm::dyn_cast<clang::NamespaceAliasDecl>(&declaration)) {
    target = alias->getNamespace();
  } else if (const auto* directive = llvm::dyn_cast<clang::UsingDirectiveDecl>(&declaration)) {
    target = directive->getNominatedNamespace();
  } else if (const auto* single = llvm::dyn_cast<clang::UsingDecl>(&declaration)) {
    if (single->shadow_size() != 0) target = single->shadow_begin()->getTargetDecl();
  }
  if (target == nullptr) return "";
  const clang::SourceManager& sources = target->getASTContext().getSourceManager();
  return sources.isInSystemHeader(sources.getFileLoc(target->getLocation()))
             ? target->getQualifiedNameAsString() + "::"
             : "";
}

class DeviceCodeRemover : public UsersCodeVisitor {
 public:
  DeviceCodeRemover(Editor& editor, const std::set<Place>& hostFunctions)
      : UsersCodeVisitor(editor), hostFunctions_(hostFunctions) {}

  bool VisitDeclRefExpr(clang::DeclRefExpr* reference) override {
    return note(reference->getDecl());
  }
  bool VisitMemberExpr(clang::MemberExpr* member) override { return note(member->getMemberDecl()); }
  bool VisitUsingDecl(clang::UsingDecl* declaration) override {
    return llvm::all_of(declaration->shadows(),
                        [&](auto* name) { return note(name->getTargetDecl()); });
  }
  bool VisitOverloadExpr(clang::OverloadExpr* overloads) override {
    return llvm::all_of(overloads->decls(), [&](auto* candidate) { return note(candidate); });
  }

  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override {
    if (!belongsToDevice(*lambda->getCallOperator()))
      return UsersCodeVisitor::TraverseLambdaExpr(lambda);
    // Only an instantiation knows what it captures.
    if (!lambda->getLambdaClass()->isDependentContext()) {
      editor_.replaceBody(editor_.spelling(lambda->getBody()->getBeginLoc()), *lambda->getBody(),
                          capturingBody(*lambda));
    }
    return true;
  }

 private:
  bool enter(const clang::Decl& declaration) override {
    static const llvm::Regex deviceLibrary("(^|[ <])(cooperative_groups|nvcuda|cub|thrust|cuda)::");
    if (deviceLibrary.match(aliasedName(declaration)) || isDeviceField(declaration) ||
        declaration.hasAttr<clang::CUDASharedAttr>()) {
      return !editor_.remove(declaration, editor_.result.edits);
    }
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
      if (variable->hasAttr<clang::HIPManagedAttr>()) makeReference(*variable);
      keepPrivate(*variable);
    }
    const auto* function = llvm::dyn_cast<FunctionDecl>(&declaration);
    if (function == nullptr) return true;
    if (function->hasAttr<clang::CUDAGlobalAttr>()) return false;
    if (!belongsToDevice(*function)) return true;
    if (!function->isTemplateInstantiation()) removeFunction(*function);
    return false;
  }

  bool belongsToDevice(const FunctionDecl& function) const {
    const clang::Stmt* body = function.getBody();
    const bool needsDevice =
        body != nullptr && function.hasAttr<clang::CUDADeviceAttr>() &&
        !hostFunctions_.contains(editor_.program.placeOf(body->getBeginLoc(), editor_.sources)) &&
        usesDeviceLibrary(body, editor_);
    // The host may evaluate a constexpr function as it compiles. Lambdas are constexpr unasked.
    const bool isConstant =
        function.isConstexprSpecified() && !clang::isLambdaCallOperator(&function);
    return needsDevice || (isDeviceOnly(function) && !isConstant && !function.isDefaulted());
  }

  bool note(const clang::NamedDecl* target) {
    const FunctionDecl* function = target->getAsFunction();
    if (function != nullptr && editor_.isUsers(*function) && belongsToDevice(*function)) {
      editor_.result.namedDeviceFunctions.insert(function->getNameAsString());
    }
    return true;
  }

  /// What decides a class's layout stays, and so does a function that host code names.
  void removeFunction(const FunctionDecl& function) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    const bool shapesClass =
        method != nullptr &&
        (method->isVirtual() ||
         llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method) ||
         method->getOverloadedOperator() == clang::OO_Equal);
    if (!shapesClass) editor_.remove(function, editor_.result.removals[function.getNameAsString()]);
    if (!function.doesThisDeclarationHaveABody()) return;

    // Only its body says what type it returns.
    if (function.getDeclaredReturnType()->getContainedDeducedType() != nullptr) {
      TraverseStmt(function.getBody());
      return;
    }

    const clang::Stmt& body = *function.getBody();
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function);
    const bool initialises =
        constructor != nullptr && llvm::any_of(constructor->inits(), [&](auto* initialiser) {
          return usesDeviceLibrary(initialiser->getInit(), editor_);
        });
    if (initialises && function.isOutOfLine()) {
      editor_.remove(function, editor_.result.edits);
    } else if (initialises) {
      const SourceLocation end = editor_.spelling(function.getFunctionTypeLoc().getRParenLoc());
      editor_.replaceBody(editor_.endOfToken(end), body, ";");
    } else if (!body.children().empty()) {
      editor_.replaceBody(editor_.spelling(body.getBeginLoc()), body, "{ __builtin_trap(); }");
    }
    // The initialisers that stay may call others.
    if (constructor == nullptr || initialises) return;
    for (clang::CXXCtorInitializer* initialiser : constructor->inits())
      TraverseStmt(initialiser->getInit());
  }

  std::string capturingBody(const clang::LambdaExpr& lambda) const {
    std::vector<std::string> names;
    for (const clang::LambdaCapture& capture : lambda.captures()) {
      names.push_back(capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString()
                                                 : "this");
    }
    const clang::QualType result = lambda.getCallOperator()->getReturnType().getCanonicalType();
    const std::string call = "(" + llvm::join(names, ", ") + "); }";
    if (lambda.hasExplicitResultType() || result->isVoidType() || result->isDependentType()) {
      return "{ smelt::deviceOnly" + call;
    }
    return "{ return smelt::deviceOnly<" + editor_.nameOf(result) + ">" + call;
  }

  const Variable* find(const clang::VarDecl& variable) const {
    const auto found = llvm::find_if(editor_.unit.variables, [&](const Variable& each) {
      return each.host->getCanonicalDecl() == variable.getCanonicalDecl();
    });
    return found != editor_.unit.variables.end() ? &*found : nullptr;
  }

  /// Without -rdc each file has its own device variables, whatever their names.
  void keepPrivate(const clang::VarDecl& variable) {
    const Variable* registered = find(variable);
    if (registered == nullptr || editor_.unit.source->job().device.relocatable ||
        !variable.isExternallyVisible() || variable.getStorageClass() != clang::SC_None)
      return;
    const auto hasNamesake = [&](const Unit& other) {
      return &other != &editor_.unit &&
             other.source->host().module().getNamedValue(registered->symbol) != nullptr;
    };
    if (llvm::any_of(editor_.program.units, hasNamesake))
      editor_.insert(editor_.sources.getExpansionLoc(variable.getInnerLocStart()), "static ");
  }

  /// `__managed__ int count = 1;` becomes `int& count = smelt::Managed(...);`.
  void makeReference(const clang::VarDecl& variable) {
    const SourceLocation name = editor_.spelling(variable.getLocation());
    const std::string text = variable.getNameAsString();
    editor_.replace(name, editor_.endOfToken(name),
                    variable.getType()->isArrayType() ? "(&" + text + ")" : "&" + text);
    if (variable.isThisDeclarationADefinition() == clang::VarDecl::DeclarationOnly) return;
    const Variable* registered = find(variable);
    if (registered == nullptr) {
      editor_.giveUp(name, "there is a template of __managed__ variables");
      return;
    }
    const SourceLocation type = variable.getTypeSourceInfo()->getTypeLoc().getEndLoc();
    const SourceLocation declarator = std::max(name, editor_.spellingAfter(type, name));
    const SourceLocation last = editor_.sources.getExpansionRange(variable.getEndLoc()).getEnd();
    editor_.replace(editor_.endOfToken(declarator), editor_.endOfToken(last),
                    llvm::formatv(R"( = smelt::Managed("{0}", "{1}"))", editor_.unit.module->name,
                                  registered->symbol));
  }

  const std::set<Place>& hostFunctions_;
};

std::vector<clang::Token> tokensOf(clang::FileID file, const Editor& editor) {
  clang::Lexer lexer(file, editor.sources.getBufferOrFake(file), editor.sources,
                     editor.context.getLangOpts());
  std::vector<clang::Token> tokens;
  do {
    lexer.LexFromRawLexer(tokens.emplace_back());
  } while (tokens.back().isNot(clang::tok::eof));
  return tokens;
}

/// The index of the parenthesis that closes the one at `open`, or else of the last token.
size_t closingOf(llvm::ArrayRef<clang::Token> tokens, size_t open) {
  for (int depth = 0; open + 1 < tokens.size(); ++open) {
    depth += int{tokens[open].is(clang::tok::l_paren)} - int{tokens[open].is(clang::tok::r_paren)};
    if (depth == 0) break;
  }
  return open;
}

void removeQualifiers(clang::FileID file, Editor& editor) {
  static const llvm::Regex qualifier(
      "^__(host|device|global|constant|managed|grid_constant|noinline|launch_bounds)__$");
  static const llvm::Regex test("^(define|defined|undef|ifdef|ifndef)$");
  const std::vector<clang::Token> tokens = tokensOf(file, editor);
  const auto wordAt = [&](size_t index) {
    const bool isWord = index < tokens.size() && tokens[index].is(clang::tok::raw_identifier);
    return isWord ? tokens[index].getRawIdentifier() : "";
  };
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (!wordAt(index).starts_with("__") || !qualifier.match(wordAt(index))) continue;
    if (test.match(wordAt(index - 1)) || wordAt(index - 2) == "defined") continue;
    const size_t last = wordAt(index) == "__launch_bounds__" ? closingOf(tokens, index + 1) : index;
    const SourceLocation end = tokens[last].getEndLoc();
    const StringRef rest = editor.textFrom(end);
    editor.replace(tokens[index].getLocation(),
                   end.getLocWithOffset(rest.size() - rest.ltrim(' ').size()), "");
  }
}

}  // namespace

void removeDeviceCode(Editor& editor, const std::set<Place>& hostFunctions) {
  DeviceCodeRemover(editor, hostFunctions).run();
  for (const auto& [path, file] : editor.program.filesOf(editor.unit))
    removeQualifiers(file, editor);
}

}  // namespace smelt::translate::objc

// Turns kernels into launchers, and launches into calls of them.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "translate/objc/editor.h"

namespace smelt::translate::objc {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::formatv;
using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr int bracketLength = 3;

std::string literal(StringRef text) {
  std::string escaped = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped + "\"";
}

/// "::outer::inner::", which no parameter can hide.
std::string scopeOf(const clang::NamedDecl& declaration) {
  std::string scope = "::";
  llvm::raw_string_ostream stream(scope);
  declaration.printNestedNameSpecifier(stream, printingPolicy(declaration.getASTContext()));
  return scope;
}

/// Whether the name means other functions too, counting those declared before `place`.
bool isOverloaded(const FunctionDecl& kernel, SourceLocation place) {
  const clang::ASTContext& context = kernel.getASTContext();
  const clang::DeclContext* scope = kernel.getDeclContext()->getRedeclContext();
  const auto countIn = [&](const clang::DeclContext* where) {
    return llvm::count_if(where->lookup(kernel.getDeclName()), [&](const clang::Decl* other) {
      return place.isInvalid() || context.getSourceManager().isBeforeInTranslationUnit(
                                      other->getCanonicalDecl()->getLocation(), place);
    });
  };
  auto count = countIn(scope);
  // A name in an unnamed namespace meets those that using directives bring.
  if (kernel.isInAnonymousNamespace()) {
    for (const auto* directive : context.getTranslationUnitDecl()->using_directives()) {
      if (!directive->isImplicit()) count += countIn(directive->getNominatedNamespace());
    }
  }
  return count > 1;
}

/// As the template's own body passes them on. An unnamed one, and those after it, have defaults.
Words argumentsFor(const clang::TemplateParameterList& parameters) {
  Words arguments;
  for (const clang::NamedDecl* parameter : parameters) {
    if (parameter->getName().empty() || parameter->isImplicit()) break;
    arguments.push_back(parameter->getNameAsString() + (parameter->isParameterPack() ? "..." : ""));
  }
  return arguments;
}

/// Spells types at the end of the unit, and gives a name to those that have none there.
class TypeNames {
 public:
  explicit TypeNames(Editor& editor) : editor_(editor) {}

  void noteLambda(const clang::LambdaExpr& lambda) { lambdas_[lambda.getLambdaClass()] = &lambda; }

  bool hasGivenNames() const { return hasGivenNames_; }

  std::string of(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    Words words;
    for (const clang::TemplateArgument& argument : arguments) {
      std::string word;
      if (argument.getKind() == clang::TemplateArgument::Type) {
        word = of(argument.getAsType());
      } else if (argument.getKind() == clang::TemplateArgument::Pack) {
        word = of(argument.pack_elements());
      } else {
        llvm::raw_string_ostream stream(word);
        argument.print(printingPolicy(editor_.context), stream, /*IncludeType=*/true);
      }
      if (!word.empty()) words.push_back(word);
    }
    return llvm::join(words, ", ");
  }

  std::string of(clang::QualType type) {
    type = type.getCanonicalType();
    const std::string qualifier = type.isConstQualified() ? " const" : "";
    if (type->isPointerType() && type->getPointeeType()->isRecordType()) {
      return of(type->getPointeeType()) + "*" + qualifier;
    }
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr) return editor_.nameOf(type);
    if (record->isLambda() || record->isLocalClass() != nullptr ||
        record->getAccess() == clang::AS_private || record->getAccess() == clang::AS_protected) {
      return "smelt::Named<" + giveName(*record) + ", Later>" + qualifier;
    }
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (instance == nullptr || !editor_.isUsers(*record)) return editor_.nameOf(type);
    return formatv("{0}{1}<{2}>{3}", scopeOf(*record), record->getName(),
                   of(instance->getTemplateArgs().asArray()), qualifier);
  }

 private:
  /// Returns the key. It holds the arguments of the templates around the type, each instantiation
  /// of which has a type of its own.
  std::string giveName(const clang::CXXRecordDecl& record) {
    const SourceLocation place = editor_.spelling(record.getLocation());
    const auto paths = newPathsOf(editor_.program);
    const auto file = paths.find(editor_.program.placeOf(place, editor_.sources).file);
    std::string there = formatv("smelt::Key<{0}, {1}", std::distance(paths.begin(), file),
                                editor_.sources.getFileOffset(place));
    std::string here = there;
    const auto addContext = [&](const clang::TemplateDecl& pattern,
                                const clang::TemplateArgumentList& values) {
      const clang::TemplateParameterList& parameters = *pattern.getTemplateParameters();
      for (const auto& [name, parameter, value] :
           llvm::zip(argumentsFor(parameters), parameters, values.asArray())) {
        const bool isType = llvm::isa<clang::TemplateTypeParmDecl>(parameter);
        if (!isType && value.getKind() != clang::TemplateArgument::Integral) continue;
        if (isType && of(value).empty()) continue;
        there += isType ? ", " + name : ", smelt::Value<static_cast<long>(" + name + ")>";
        here += isType ? ", " + of(value)
                       : ", smelt::Value<" + llvm::toString(value.getAsIntegral(), 10) + ">";
      }
    };
    for (const clang::DeclContext* scope = record.getParent(); scope != nullptr;
         scope = scope->getParent()) {
      const auto* function = llvm::dyn_cast<FunctionDecl>(scope);
      if (function != nullptr && function->getPrimaryTemplate() != nullptr &&
          function->isTemplateInstantiation()) {
        addContext(*function->getTemplateInstantiationPattern()->getDescribedFunctionTemplate(),
                   *function->getTemplateSpecializationArgs());
      } else if (const auto* type = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(scope)) {
        if (!type->isExplicitSpecialization())
          addContext(*type->getSpecializedTemplate(), type->getTemplateArgs());
      }
    }
    announce(record, there + ">");
    hasGivenNames_ = true;
    return here + ">";
  }

  void announce(const clang::CXXRecordDecl& record, const std::string& key) {
    const auto lambda = lambdas_.find(&record);
    if (lambda != lambdas_.end()) {
      editor_.insert(editor_.spelling(lambda->second->getBeginLoc()), "smelt::named<" + key + ">(");
      editor_.insert(editor_.endOfToken(editor_.spelling(lambda->second->getEndLoc())), ")");
      return;
    }
    const SourceLocation brace = editor_.spelling(record.getBraceRange().getEnd());
    const size_t semicolon = brace.isValid() ? editor_.textFrom(brace).find(';') : StringRef::npos;
    if (semicolon == StringRef::npos) {
      editor_.giveUp(record.getLocation(), "a kernel takes a type that has no name");
      return;
    }
    editor_.insert(
        brace.getLocWithOffset(semicolon + 1),
        formatv(R"( static_assert(smelt::Naming<{0}, {1}>::value, "");)", key, record.getName()));
  }

  Editor& editor_;
  bool hasGivenNames_ = false;
  std::map<const clang::CXXRecordDecl*, const clang::LambdaExpr*> lambdas_;
};

class LauncherWriter : public UsersCodeVisitor {
 public:
  LauncherWriter(Editor& editor, LaunchStyle style)
      : UsersCodeVisitor(editor), takesLaunch_(style == LaunchStyle::Argument), types_(editor) {}

  bool VisitLambdaExpr(clang::LambdaExpr* lambda) override {
    types_.noteLambda(*lambda);
    return true;
  }

  bool VisitCUDAKernelCallExpr(clang::CUDAKernelCallExpr* launch) override {
    const SourceLocation open = editor_.spelling(launch->getConfig()->getBeginLoc());
    const SourceLocation close = editor_.spelling(launch->getConfig()->getEndLoc());
    if (editor_.sources.isInSystemHeader(open)) return true;
    const auto parenthesis =
        clang::Lexer::findNextToken(close, editor_.sources, editor_.context.getLangOpts());
    if (!parenthesis || parenthesis->isNot(clang::tok::l_paren)) {
      editor_.giveUp(open, "a macro holds a launch's brackets but not its arguments");
    } else if (takesLaunch_) {
      const StringRef arguments = editor_.textFrom(parenthesis->getEndLoc());
      const char* comma = arguments.ltrim().starts_with(')')             ? ")"
                          : arguments.ltrim().starts_with("__VA_ARGS__") ? "), ##"
                          : arguments.starts_with('\n')                  ? "),"
                                                                         : "), ";
      editor_.replace(open, open.getLocWithOffset(bracketLength), "(smelt::Launch(");
      editor_.replace(close, parenthesis->getEndLoc(), comma);
    } else {
      const SourceLocation callee = editor_.spellingBefore(launch->getBeginLoc(), open);
      editor_.replace(callee, open.getLocWithOffset(bracketLength), "(smelt::configure(");
      editor_.replace(close, close.getLocWithOffset(bracketLength),
                      "), " + editor_.text(callee, open).rtrim(' ').str());
      const SourceLocation last = editor_.spellingAfter(launch->getRParenLoc(), close);
      editor_.replace(last, editor_.endOfToken(last), "))");
    }
    return true;
  }

  /// Gives each launcher that cannot name its kernel itself that kernel, and the runtime the
  /// variables.
  std::string ending() {
    Words lines;
    Words aliases;
    for (const Kernel& kernel : editor_.unit.kernels) {
      if (isSelfContained(kernel)) continue;
      const std::string address = addressOf(*kernel.host);
      const std::string start = handleOf(kernel) + "\n      .assignTo(";
      lines.push_back(start + address + ");");
      if (const std::string alias = withAppleIntegers(address); alias != address)
        aliases.push_back(start + alias + ");");
    }
    if (!aliases.empty()) lines.emplace_back("// On a Mac, int64_t is long long.");
    llvm::append_range(lines, aliases);
    for (const Variable& variable : editor_.unit.variables) {
      if (variable.isManaged || variable.host->isStaticLocal()) continue;
      std::string name = scopeOf(*variable.host) + variable.host->getNameAsString();
      if (const auto* instance =
              llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(variable.host)) {
        name += "<" + types_.of(instance->getTemplateArgs().asArray()) + ">";
      }
      lines.push_back(
          formatv("smeltNameVariable((const void*)&{0}, {1});", name, inModule(variable.symbol)));
    }
    if (lines.empty()) return "";
    const std::string comment =
        "\n// Ties this file's launchers and variables to their kernels and storage on the GPU.\n";
    const std::string start = "__attribute__((constructor(101))) static void assignKernels() {";
    const std::string body = "\n  " + llvm::join(lines, "\n  ") + "\n}\n";
    if (!types_.hasGivenNames()) return comment + start + body;
    return comment + "template <class Later>\nstatic void assignNamedKernels() {" + body + start +
           " assignNamedKernels<void>(); }\n";
  }

 private:
  bool enter(const clang::Decl& declaration) override {
    const auto* function = llvm::dyn_cast<FunctionDecl>(&declaration);
    if (function == nullptr) return true;
    if (!function->hasAttr<clang::CUDAGlobalAttr>()) return true;
    if (!function->isTemplateInstantiation()) makeLauncher(*function);
    return false;
  }

  void makeLauncher(const FunctionDecl& kernel) {
    const clang::FunctionTypeLoc type = kernel.getFunctionTypeLoc();
    if (type.isNull()) return;
    const SourceLocation open = editor_.spelling(type.getLParenLoc());
    const std::string launch = freeName("launch", kernel);
    if (takesLaunch_ && kernel.param_empty()) {
      editor_.replace(editor_.endOfToken(open), editor_.spelling(type.getRParenLoc()),
                      "smelt::Launch " + launch);
    } else if (takesLaunch_) {
      const bool endsLine = editor_.textFrom(open).starts_with("(\n");
      editor_.replace(open, editor_.endOfToken(open),
                      "(smelt::Launch " + launch + (endsLine ? "," : ", "));
    }
    if (!kernel.doesThisDeclarationHaveABody()) return;

    Words arguments = {takesLaunch_ ? launch : "smelt::configured()"};
    Words types(takesLaunch_ ? 1 : 0, "smelt::Launch");
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
      const std::string name = nameOf(*parameter, open);
      const char* dots = parameter->isParameterPack() ? "..." : "";
      arguments.push_back(name + dots);
      types.push_back("std::remove_cv_t<decltype(" + name + ")>" + dots);
    }
    const std::string handle = freeName("kernel", kernel);
    const Words lines = {
        formatv("static const auto {0} = {1};", handle, lookUp(kernel, open, types)),
        formatv("{0}.launch({1});", handle, llvm::join(arguments, ", "))};
    const SourceLocation brace = kernel.getBody()->getBeginLoc();
    editor_.replaceBody(editor_.spelling(brace), *kernel.getBody(),
                        brace.isMacroID() ? "{ " + llvm::join(lines, " ") + " }"
                                          : "{\n  " + llvm::join(lines, "\n  ") + "\n}");
  }

  static std::string freeName(std::string name, const FunctionDecl& kernel) {
    const auto hasName = [&](const clang::ParmVarDecl* other) { return other->getName() == name; };
    while (llvm::any_of(kernel.parameters(), hasName) || kernel.getName() == name) name += '_';
    return name;
  }

  /// Names it, if the author did not.
  std::string nameOf(const clang::ParmVarDecl& parameter, SourceLocation open) {
    if (!parameter.getName().empty()) return parameter.getNameAsString();
    const std::string name = "unused" + std::to_string(parameter.getFunctionScopeIndex());
    editor_.insert(editor_.spellingAfter(parameter.getLocation(), open), " " + name + " ");
    return name;
  }

  /// The expression with which a launcher finds its kernel.
  std::string lookUp(const FunctionDecl& function, SourceLocation open, const Words& types) const {
    for (const Kernel& kernel : editor_.unit.kernels) {
      if (kernel.host == &function && isSelfContained(kernel)) return handleOf(kernel);
    }
    const SourceLocation start = editor_.spellingBefore(function.getLocation(), open);
    std::string name = scopeOf(function) + editor_.text(start, open).rtrim().str();
    if (const clang::FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate()) {
      name += "<" + llvm::join(argumentsFor(*pattern->getTemplateParameters()), ", ") + ">";
    } else if (function.getTemplateSpecializationArgsAsWritten() == nullptr &&
               function.getPrimaryTemplate() != nullptr) {
      name += "<>";
    }
    const bool needsTypes = name.ends_with("<>") || isOverloaded(function, function.getEndLoc());
    return formatv("smelt::Kernel::of{0}({1})",
                   needsTypes ? "<" + llvm::join(types, ", ") + ">" : "", name);
  }

  /// Otherwise one text serves several kernels, or the runtime must know the launcher's address.
  bool isSelfContained(const Kernel& kernel) const {
    const SourceLocation body = kernel.host->getBody()->getBeginLoc();
    return !kernel.addressIsTaken && !kernel.host->isTemplateInstantiation() && body.isFileID() &&
           editor_.sources.isWrittenInMainFile(body);
  }

  std::string inModule(const std::string& symbol) const {
    return literal(editor_.unit.module->name) + ", " + literal(symbol);
  }

  std::string handleOf(const Kernel& kernel) const {
    if (!kernel.readable) return "smelt::Kernel::compiled(" + inModule(kernel.symbol) + ")";
    std::string text = formatv("smelt::Kernel({0}, {1})", literal(kernel.readable->file),
                               literal(kernel.readable->function));
    const char* separator = kernel.host->getBody()->getBeginLoc().isFileID() ? "\n      " : "";
    for (const std::string& symbol : kernel.readable->variables) {
      text += formatv("{0}.withVariable({1})", separator, inModule(symbol));
    }
    if (kernel.readable->usesDynamicShared) {
      text += formatv("{0}.withSharedMemory({1})", separator, inModule(kernel.symbol));
    }
    if (const uint32_t bound = kernel.compiled->maxThreadsPerBlock) {
      text += formatv("{0}.withMostThreads({1})", separator, bound);
    }
    return text;
  }

  std::string addressOf(const FunctionDecl& kernel) {
    std::string name = scopeOf(kernel) + kernel.getNameAsString();
    if (const clang::TemplateArgumentList* arguments = kernel.getTemplateSpecializationArgs()) {
      name += "<" + types_.of(arguments->asArray()) + ">";
    }
    if (!isOverloaded(kernel, {})) return name;
    Words types(takesLaunch_ ? 1 : 0, "smelt::Launch");
    for (const clang::ParmVarDecl* parameter : kernel.parameters())
      types.push_back(types_.of(parameter->getType()));
    return formatv("static_cast<void (*)({0})>({1})", llvm::join(types, ", "), name);
  }

  /// Linux's int64_t is long, and a Mac's is long long: an instantiation of its own.
  std::string withAppleIntegers(std::string address) const {
    static const llvm::Regex plainLong("(^|[<,] ?|unsigned |const )long([,>]| [*&])");
    const auto namesInt64 = [](const auto& file) {
      return StringRef(file.second).contains("int64_t");
    };
    if (editor_.context.getTargetInfo().getInt64Type() != clang::TargetInfo::SignedLong ||
        llvm::none_of(editor_.result.files, namesInt64) || address.starts_with("static_cast")) {
      return address;
    }
    while (plainLong.match(address)) address = plainLong.sub("\\1long long\\2", address);
    return address;
  }

  bool takesLaunch_;
  TypeNames types_;
};

}  // namespace

void writeLaunchers(Editor& editor, LaunchStyle style) {
  LauncherWriter writer(editor, style);
  writer.run();
  editor.result.ending = writer.ending();
}

}  // namespace smelt::translate::objc

// A kernel: its struct of arguments, its signature, and what it passes to the functions it calls.
#include "translate/metal/names.h"
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

constexpr int64_t threadgroupMemoryBytes = 32 * 1024;
constexpr int64_t argumentBytes = 4096;

/// "sum_rows" gives "SumRows".
std::string capitalised(StringRef name) {
  std::string result;
  for (const StringRef word : llvm::split(name, '_'))
    result += word.take_front().upper() + word.substr(1).str();
  return result.empty() || llvm::isDigit(result.front()) ? "Kernel" + result : result;
}

/// Whether there is a pointer in it that is not itself the argument.
bool nestsPointer(QualType type) {
  return holdsPointer(type->isPointerType() ? type->getPointeeType() : type);
}

}  // namespace

/// A parameter that is only read stays where it is. Any other is copied to a local variable.
void Rewriter::placeParameters() {
  argumentsName_ = "args";
  while (text_.mentions(whole_, argumentsName_) || text_.isMacro(argumentsName_))
    argumentsName_ += '_';
  for (const ParmVarDecl* parameter : function_->parameters()) {
    check(parameter->getType(), parameter->getLocation(), /*isInMemory=*/true);
    refuseIf(parameter->getType()->isReferenceType(), parameter->getLocation(),
             "it takes a reference");
    const CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
    refuseIf(record != nullptr && record->isLambda(), parameter->getLocation(),
             "it takes a lambda from the host");
    spaces_[parameter] = Space::Device;
    effects_.followsPointers |= nestsPointer(parameter->getType());
    const auto needsName = [&](const DeclRefExpr* reference) {
      return reference->refersToEnclosingVariableOrCapture() ||
             text_.isInMacroBody(tokenAt(reference->getLocation()));
    };
    if (facts_.isOnlyRead(*parameter) &&
        llvm::none_of(facts_.referencesTo(*parameter), needsName)) {
      inArguments_.insert(parameter);
    }
  }
}

/// Returns the members of the struct of arguments, each on a line.
std::string Rewriter::argumentsOf(std::vector<std::string>& prologue, const std::string& indent) {
  std::string members;
  for (const auto [parameter, written] :
       llvm::zip(function_->parameters(), pattern_->parameters())) {
    const std::string name = written->getName().empty()
                                 ? "unused" + std::to_string(written->getFunctionScopeIndex())
                                 : text_.legalName(written->getName());
    std::string declaration = spell(parameter->getType().getUnqualifiedType(), name);
    std::string comment;
    if (!written->getName().empty() && !written->getOriginalType()->isArrayType() &&
        !written->hasDefaultArg()) {
      Span span = spanOf(written->getSourceRange());
      while (!text_.is(span.first - 1, ",") && !text_.is(span.first - 1, "(")) --span.first;
      qualify(written->getTypeSourceInfo()->getTypeLoc(), Space::Device);
      qualify(parameter->getTypeSourceInfo()->getTypeLoc(), Space::Device);
      declaration = render(span);
      comment =
          text_.marginsOf({span.first, span.last + (text_.is(span.last + 1, ",") ? 1 : 0)}).after;
    }
    members += llvm::formatv("{0}{1};{2}\n", indent, declaration, comment);
    if (inArguments_.contains(parameter)) continue;
    prologue.push_back(llvm::formatv("{0} = {1}.{2};", declaration, argumentsName_, name));
  }
  for (const VarDecl* variable : effects_.variables) {
    const std::string name = nameOfPassed(*variable);
    const QualType type = variable->getMostRecentDecl()->getType();
    const std::string local = parameterFor(*variable);
    if (variable->hasAttr<CUDASharedAttr>()) {
      prologue.push_back(sharedAlignment(variable) + spellShared(type, name) + ";");
      continue;
    }
    effects_.followsPointers |= holdsPointer(type);
    const bool isArray = type->isArrayType();
    members +=
        indent + (isArray ? local : spell(workbench_.context.getPointerType(type), name)) + ";\n";
    prologue.push_back(
        llvm::formatv("{0} = {1}{2}.{3};", local, isArray ? "" : "*", argumentsName_, name));
  }
  return members;
}

/// Memory that is cast to other types is aligned for them all, as it is in CUDA more often than
/// not.
std::string Rewriter::sharedAlignment(const VarDecl* variable) const {
  const bool isCast =
      llvm::is_contained(llvm::make_first_range(effects_.views), Space::Threadgroup);
  return isCast || (variable != nullptr && variable->hasAttr<AlignedAttr>()) ? "alignas(16) " : "";
}

void Rewriter::checkLimits() {
  const ASTContext& context = workbench_.context;
  const auto add = [&](CharUnits total, const VarDecl* variable, CharUnits alignment) {
    return total.alignTo(alignment) +
           context.getTypeSizeInChars(variable->getMostRecentDecl()->getType());
  };
  CharUnits shared;
  CharUnits arguments;
  for (const ParmVarDecl* parameter : function_->parameters()) {
    arguments = add(arguments, parameter, context.getTypeAlignInChars(parameter->getType()));
  }
  const CharUnits slot = CharUnits::fromQuantity(16);
  for (const VarDecl* variable : llvm::make_first_range(ownShared_))
    shared = add(shared, variable, slot);
  for (const VarDecl* variable : effects_.variables) {
    if (variable->hasAttr<CUDASharedAttr>()) shared = add(shared, variable, slot);
    if (!variable->hasAttr<CUDASharedAttr>()) arguments += slot;
  }
  refuseIf(shared.getQuantity() > threadgroupMemoryBytes, function_->getLocation(),
           "it has more than 32 KiB of shared memory");
  refuseIf(arguments.getQuantity() > argumentBytes, function_->getLocation(),
           "it has more than 4 KiB of arguments");
  checkAliasing(function_->getLocation());
}

ReadableKernel Rewriter::printKernel(const Kernel& kernel, const Unit& unit) {
  begin(*kernel.device);
  const SourceLocation location = pattern_->getLocation();
  refuseIf(pattern_->getQualifier() != std::nullopt ||
               isa<CXXRecordDecl>(pattern_->getLexicalDeclContext()),
           location, "it is defined outside its scope");
  if (workbench_.refusal) return {};
  workbench_.callers = {function_};
  placeParameters();
  facts_.findVarying({});
  rewriteBody();

  // With one array of dynamic shared memory in all, that is a parameter.
  Signature signature;
  std::vector<std::string> prologue;
  if (dynamicShared_.size() == 1 && !effects_.usesDynamicShared &&
      declared_.count(dynamicShared_.front().first->getName().str()) ==
          size_t(dynamicShared_.front().second.has_value()) &&
      !namesLocal(*dynamicShared_.front().first)) {
    const auto& [variable, span] = dynamicShared_.front();
    signature.shared = typeOfDynamicShared(*variable) + " " + text_.legalName(variable->getName()) +
                       " [[threadgroup(0)]]";
    if (!workbench_.refusal)
      signature.sharedType =
          "threadgroup " + spell(workbench_.context.getBaseElementType(variable->getType())) + "*";
    if (span) edits_.erase(*span);
  } else {
    prologue = viewDynamicShared();
  }
  const size_t brace = tokenAt(function_->getBody()->getBeginLoc());
  const Margins inside = text_.marginsOf({brace + 1, brace + 1});
  signature.members =
      argumentsOf(prologue, inside.startsLine && !inside.indent.empty() ? inside.indent : "  ");
  for (const size_t statement : sharedStatements_)
    edits_.wrap({statement, statement}, sharedAlignment(nullptr));
  addPrologue(prologue);
  checkLimits();
  if (workbench_.refusal) return {};

  ReadableKernel readable{.function = printSignature(kernel, unit, signature),
                          .usesDynamicShared = effects_.usesDynamicShared,
                          .followsPointers = effects_.followsPointers};
  for (const VarDecl* variable : effects_.variables) {
    if (variable->hasAttr<CUDASharedAttr>()) continue;
    const auto isIt = [&](const ParsedSource::Symbol& symbol) {
      return symbol.device != nullptr && symbol.device->getCanonicalDecl() == variable;
    };
    const auto symbol = llvm::find_if(unit.source->symbols(), isIt);
    if (refuseIf(symbol == unit.source->symbols().end(), variable->getLocation(),
                 "it uses '" + variable->getNameAsString() +
                     "', which this file does not give the host")) {
      break;
    }
    readable.variables.push_back(symbol->names.deviceSymbol);
  }
  return readable;
}

/// Prints the kernel and its struct, and instantiates a template. Returns its name in the library.
std::string Rewriter::printSignature(const Kernel& kernel, const Unit& unit,
                                     const Signature& signature) {
  const auto legal = [&](std::string name) {
    while (isReserved(name) || isLibraryName(name) || text_.isMacro(name)) name += '_';
    return name;
  };
  const TemplateParameterList* list = pattern_->getDescribedTemplateParams();
  const std::string function = legal(kernel.identifier);
  std::string header;
  std::string parameters;
  if (list != nullptr) {
    rewriteTemplateParameters(*pattern_);
    header = render(spanOf(list->getSourceRange())) + "\n";
    std::vector<std::string> names;
    for (const NamedDecl* each : *list) {
      refuseIf(each->getName().empty(), each->getLocation(), "a template parameter has no name");
      names.push_back(text_.legalName(each->getName()));
    }
    parameters = "<" + llvm::join(names, ", ") + ">";
  }
  const size_t brace = tokenAt(function_->getBody()->getBeginLoc());
  const std::string body =
      (text_.marginsOf({brace, brace}).startsLine ? "\n" : " ") + render({brace, whole_.last});
  const std::string suffix =
      list != nullptr ? addVersion(signature.members + signature.shared + body, "") : "";
  std::string name = list != nullptr ? legal(kernel.name) : function;
  const std::string type =
      workbench_.inventName(*pattern_, capitalised(name) + "Arguments") + suffix;
  name += suffix;

  const std::string scope = scopeOf(*pattern_);
  const std::string hostName = "[[host_name(\"" + function + "\")]] ";
  const std::string start =
      (list == nullptr && !scope.empty() ? hostName : "") + "kernel void " + name + "(";
  const auto joined = [&](const std::string& first, const std::string& second,
                          const std::string& gap) {
    return signature.members.empty() ? second : second.empty() ? first : first + "," + gap + second;
  };
  const std::string key = list != nullptr ? suffix : function;
  if (!signature.members.empty()) {
    Piece& piece = addPiece(whole_, header + "struct " + type + " {\n" + signature.members + "};",
                            Piece::Role::Whole, key);
    piece.margins = {.followsBlankLine = true};
  }
  const std::string gap = "\n" + std::string(start.size(), ' ');
  Piece& piece = addPiece(
      whole_,
      header + start +
          joined("constant " + type + parameters + "& " + argumentsName_ + " [[buffer(0)]]",
                 signature.shared, gap) +
          ")" + body,
      Piece::Role::Whole, key + " kernel");
  piece.margins.startsLine = true;
  if (list == nullptr) return function;

  const std::string arguments = spell(function_->getTemplateSpecializationArgs()->asArray());
  claim("kernel " + scope + type + arguments, *function_);
  const std::string text =
      "template " + hostName + "kernel void " + scope + name + arguments + "(" +
      joined("constant " + scope + type + arguments + "&", signature.sharedType, " ") + ");";
  const Piece::Key last{SIZE_MAX, workbench_.printed.pieces.size(), ""};
  workbench_.printed.pieces[{SIZE_MAX, unit.path, last}] = {
      .file = unit.path, .key = last, .text = text};
  return function;
}

/// Such as "outer::inner::".
std::string Rewriter::scopeOf(const Decl& declaration) const {
  std::string scope;
  for (const DeclContext* outer = declaration.getDeclContext(); outer != nullptr;
       outer = outer->getParent()) {
    const auto* space = dyn_cast<NamespaceDecl>(outer);
    if (space != nullptr && !space->isAnonymousNamespace())
      scope.insert(0, text_.legalName(space->getName()) + "::");
  }
  return scope;
}

}  // namespace smelt::translate::metal

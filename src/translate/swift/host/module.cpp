// Marks, names, and what crosses the bridge.
#include "translate/swift/host/module.h"

#include <clang/Lex/PreprocessingRecord.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "translate/survey.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// What Swift, the support library and POSIX offer, even where the C++ includes none of it.
constexpr std::string_view libraryFunctions =
    "abs assert debugPrint dump max min precondition print readLine repeatElement sequence stride "
    "swap type zip larger require accept access alarm basename bind chdir close connect dirname "
    "dup "
    "execv fork free glob index kill link listen mkdir nice open pause pipe poll printf raise read "
    "recv remove rename rmdir select send shutdown signal sleep socket stat sync system time times "
    "truncate unlink usleep wait write";

std::string operatorName(OverloadedOperatorKind kind) {
  static const std::map<OverloadedOperatorKind, const char*> names = {
      {OO_Plus, "plus"},          {OO_Minus, "minus"},          {OO_Star, "times"},
      {OO_Slash, "over"},         {OO_PlusEqual, "add"},        {OO_MinusEqual, "subtract"},
      {OO_StarEqual, "multiply"}, {OO_SlashEqual, "divide"},    {OO_Equal, "assign"},
      {OO_EqualEqual, "equals"},  {OO_ExclaimEqual, "differs"}, {OO_Less, "isLess"},
      {OO_Greater, "isGreater"},  {OO_Call, "callAsFunction"},  {OO_Subscript, "element"},
      {OO_LessLess, "insert"},    {OO_PlusPlus, "increment"},   {OO_MinusMinus, "decrement"}};
  const auto found = names.find(kind);
  if (found == names.end()) refuse(std::string("overloads ") + getOperatorSpelling(kind));
  return found->second;
}

/// The template arguments that are numbers, or those that are types, as the end of a name.
std::string suffixOf(ArrayRef<TemplateArgument> arguments, bool types) {
  std::string suffix;
  for (const TemplateArgument& argument : arguments) {
    if (argument.getKind() == TemplateArgument::Integral) {
      suffix += "_" + wordsOf(toString(argument.getAsIntegral(), 10));
    } else if (types && argument.getKind() == TemplateArgument::Type) {
      const CXXRecordDecl* record = argument.getAsType()->getAsCXXRecordDecl();
      if (!record || !record->isLambda()) suffix += "_" + wordsOf(nameOf(argument.getAsType()));
    }
  }
  return suffix;
}

std::string wantedName(const NamedDecl& declaration) {
  std::string name = declaration.getNameAsString();
  if (const auto* tag = dyn_cast<TagDecl>(&declaration); tag && name.empty()) {
    const TypedefNameDecl* alias = tag->getTypedefNameForAnonDecl();
    name = alias ? alias->getNameAsString() : "Unnamed";
  }
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&declaration);
  if (instance && isUsers(declaration)) {
    name += suffixOf(instance->getTemplateArgs().asArray(), true);
  }
  return identifier(name);
}

std::set<const ASTContext*> linkedUnitsOf(const Program& program) {
  std::set<const ASTContext*> linked;
  for (const Unit& unit : program.units) {
    if (unit.source->job().device.relocatable) linked.insert(&unit.source->host().context());
  }
  return linked;
}

}  // namespace

std::string swiftOperator(const FunctionDecl& function) {
  if (isa<CXXMethodDecl>(function) || !function.isOverloadedOperator()) return "";
  const std::string spelling = getOperatorSpelling(function.getOverloadedOperator());
  const auto isValue = [](const ParmVarDecl* parameter) {
    return !isMutableReference(parameter->getType());
  };
  const auto isStruct = [](const ParmVarDecl* parameter) {
    return parameter->getType().getNonReferenceType()->isRecordType();
  };
  const bool fits = function.getNumParams() == 2 && isAmong(spelling, "+ - * / == != < > <= >=") &&
                    llvm::all_of(function.parameters(), isValue) &&
                    llvm::any_of(function.parameters(), isStruct);
  return fits ? spelling : "";
}

bool isMovable(const FunctionDecl& function) {
  const SourceManager& sources = function.getASTContext().getSourceManager();
  // A header's static function is several functions, which share one text.
  const bool shared =
      !function.isExternallyVisible() && !sources.isInMainFile(function.getLocation());
  return !shared && !function.hasAttr<CUDADeviceAttr>() && !Bridge::obstacleToMoving(function);
}

Module::Module(const Program& program, const std::vector<const ASTContext*>& units)
    : program(program),
      catalog(units, linkedUnitsOf(program)),
      isLibrary(std::ranges::none_of(program.units, &Unit::definesMain)),
      sharesMemory(sharesMemoryWithHost(program)) {
  scopes_[""][program.name];
}

bool Module::has(Mark mark, const NamedDecl& declaration) {
  return marks_.contains({mark, catalog.keyOf(declaration)});
}

void Module::mark(Mark mark, const NamedDecl& declaration) {
  changed |= marks_.emplace(mark, catalog.keyOf(declaration)).second;
}

void Module::markAlias(QualType type) {
  changed |= !aliases_.covers(type);
  aliases_.add(type);
}

const Reason* Module::whyCxx(const NamedDecl& declaration) {
  const auto found = reasons_.find(catalog.keyOf(declaration));
  return found == reasons_.end() ? nullptr : &found->second;
}

bool Module::staysCxx(const FunctionDecl& function) {
  return whyCxx(function) || !function.hasBody() || !isUsers(function);
}

void Module::keepCxx(const NamedDecl& declaration, const Reason& reason) {
  changed |= reasons_.emplace(catalog.keyOf(declaration), reason).second;
}

bool Module::exports(const NamedDecl& declaration) const {
  if (!isLibrary) return false;
  if (isa<TagDecl, EnumConstantDecl>(declaration)) return true;
  if (declaration.getAccess() == AS_private || declaration.getAccess() == AS_protected)
    return false;
  if (isa<FieldDecl>(declaration)) return true;
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  const bool isConstant =
      variable && variable->isFileVarDecl() && variable->getType().isConstQualified();
  return isUsers(declaration) && (isConstant || declaration.isExternallyVisible());
}

std::string Module::require(const NamedDecl& declaration) {
  const std::string& key = catalog.keyOf(declaration);
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function && !names_.contains(key)) {
    std::string name = nameFunction(*function);
    names_[key] = std::move(name);
    changed = true;
  }
  if (draft.required.emplace(key, &declaration).second) draft.wanted.push_back(&declaration);
  return function ? names_[key] : claimName(key, wantedName(declaration));
}

std::string Module::claimName(const std::string& key, const std::string& wanted) {
  if (!names_.contains(key)) {
    std::set<std::string> taken;
    for (const auto& [name, signatures] : scopes_[""]) taken.insert(name);
    scopes_[""][names_[key] = unusedName(wanted, taken)];
    changed = true;
  }
  return names_[key];
}

std::string Module::fieldName(const FieldDecl& field) {
  std::string name = field.getNameAsString();
  if (!isUsers(field)) return name;
  std::string result = identifier(name);
  const auto isOthers = [&](const FieldDecl* other) {
    return other != &field && other->getName() == result;
  };
  while (llvm::any_of(field.getParent()->fields(), isOthers)) result += '_';
  return result;
}

/// Functions share a name wherever Swift can tell their parameters apart.
std::string Module::nameFunction(const FunctionDecl& function) {
  if (function.isMain()) return "programMain";
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const auto* constructor = dyn_cast<CXXConstructorDecl>(&function);
  // A reference may yet become a pointer, so the two are not told apart.
  std::string signature = "(";
  for (const ParmVarDecl* parameter : function.parameters()) {
    QualType type = parameter->getType().getNonReferenceType();
    while (handleName(type).empty() && !pointee(type).isNull()) type = pointee(type);
    std::string spelled = spell(innermost(type));
    if (isAmong(spelled, "ByteString Path")) spelled = "Vector<Int8>";
    if (const size_t at = spelled.find("CChar"); at != std::string::npos)
      spelled.replace(at, 5, "Int8");
    signature += spelled + ",";
  }

  std::string name = swiftOperator(function);
  const bool fixed = constructor || !name.empty();
  if (constructor) {
    name = constructor->isCopyConstructor() ? "copying" : "_";
    if (constructor->isMoveConstructor()) name = "moving";
  } else if (isa<CXXDestructorDecl>(function)) {
    name = "destructor";
  } else if (const auto* conversion = dyn_cast<CXXConversionDecl>(&function)) {
    name = "as_" + wordsOf(nameOf(conversion->getConversionType()));
  } else if (method && method->isMoveAssignmentOperator()) {
    name = "moveAssign";
  } else if (name.empty()) {
    name = function.isOverloadedOperator() ? operatorName(function.getOverloadedOperator())
                                           : identifier(function.getNameAsString());
  }

  const bool hasOwnDestroy =
      method &&
      hasUserDestructor(function.getASTContext().getCanonicalTagType(method->getParent()));
  if (name == "swapContents" || (name == "destroy" && hasOwnDestroy)) name += '_';

  auto& scope = scopes_[method ? catalog.keyOf(*method->getParent()) : ""];
  const auto isFree = [&](const std::string& candidate) {
    const auto found = scope.find(candidate);
    return found == scope.end() || (!found->second.empty() && !found->second.contains(signature));
  };
  if (const TemplateArgumentList* list = function.getTemplateSpecializationArgs();
      list && !fixed && isUsers(function)) {
    const std::string numbered = name + suffixOf(list->asArray(), false);
    name = isFree(numbered) ? numbered : name + suffixOf(list->asArray(), true);
  }
  if (fixed && !isFree(name)) refuse("has an overload that Swift could not tell from it");
  const std::string stem = name;
  for (int number = 2; !isFree(name); ++number) name = stem + "_" + std::to_string(number);
  scope[name].insert(signature);
  return name;
}

bool Module::isOverloaded(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const std::string name = require(function);
  return scopes_[method ? catalog.keyOf(*method->getParent()) : ""][name].size() > 1;
}

std::string Module::callName(const FunctionDecl& function) {
  std::string name = require(function);
  if (isa<CXXMethodDecl>(function) || !function.getIdentifier()) return name;
  const auto namesakes =
      function.getASTContext().getTranslationUnitDecl()->lookup(function.getDeclName());
  const bool contested =
      isAmong(name, libraryFunctions) || isMathFunction(name) ||
      llvm::any_of(namesakes, [](const NamedDecl* other) { return !isUsers(*other); });
  return contested ? program.name + "." + name : name;
}

const Launcher& Module::launcherOf(const Expr* kernel) {
  if (const auto* launch = dyn_cast<CallExpr>(kernel)) kernel = launch->getCallee();
  kernel = kernel->IgnoreParenCasts();
  if (const Expr* operand = addressed(kernel)) kernel = operand;
  const auto* name = dyn_cast<DeclRefExpr>(kernel);
  const auto found = name ? launchers.find(catalog.keyOf(*name->getDecl())) : launchers.end();
  if (found == launchers.end()) refuse("uses a kernel through a pointer");
  return found->second;
}

bool Module::throws(const FunctionDecl& function) {
  if (!staysCxx(function)) return has(Mark::Throws, function);
  // With no handler anywhere, an exception may as well end the program where it leaves C++.
  return catches && !isNoexcept(function);
}

Signature Module::crossing(const FunctionDecl& function) {
  if (const std::optional<std::string> obstacle = Bridge::obstacle(function))
    refuse(obstacle->substr(3));
  if (isa<CXXDestructorDecl>(function)) refuse("is a destructor");
  const auto cross = [&](const std::string& name, QualType type, const std::string& verb) {
    if (!isExact(type) || type.getNonReferenceType()->isArrayType() ||
        type->isRValueReferenceType()) {
      refuse(verb + nameOf(type.getNonReferenceType()) +
             ", which cannot pass between Swift and C++");
    }
    return Value{name, spell(type)};
  };
  Signature signature = {.throws = throws(function)};
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function); method && method->isInstance()) {
    (isa<CXXConstructorDecl>(method) ? signature.result : signature.self) =
        cross("self", method->getFunctionObjectParameterType(), "is a method of ");
  }
  for (const ParmVarDecl* parameter : function.parameters()) {
    const std::string name = "argument" + std::to_string(signature.parameters.size() + 1);
    signature.parameters.push_back(cross(name, parameter->getType(), "takes "));
  }
  if (!function.getReturnType()->isVoidType()) {
    signature.result = cross("result", function.getReturnType(), "returns ");
  }
  return signature;
}

Place Module::placeOf(const Decl& declaration) const {
  return program.placeOf(declaration.getLocation(), declaration.getASTContext().getSourceManager());
}

const Comments& Module::commentsAt(const ASTContext& context, SourceLocation place) {
  const SourceManager& sources = context.getSourceManager();
  const FileID file = sources.getFileID(sources.getExpansionLoc(place));
  ClangPass& host = llvm::find_if(program.units, [&](const Unit& unit) {
                      return &unit.source->host().context() == &context;
                    })->source->host();
  PreprocessingRecord& record = *host.sema().getPreprocessor().getPreprocessingRecord();
  const auto [entry, isNew] =
      comments_.try_emplace({&context, file}, context, file, record.getSkippedRanges());
  if (isNew && !sources.isInSystemHeader(place)) {
    headings_[program.placeOf(place, sources).file] = entry->second.heading();
  }
  return entry->second;
}

std::string Module::withComments(const Decl& declaration, const std::string& text) {
  if (!isUsers(declaration) || declaration.isImplicit()) return text;
  SourceRange range = declaration.getSourceRange();
  const Decl* pattern = &declaration;
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (const FunctionDecl* from = function->getTemplateInstantiationPattern()) pattern = from;
  } else if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration)) {
    if (const CXXRecordDecl* from = record->getTemplateInstantiationPattern()) pattern = from;
  }
  if (const TemplateDecl* whole = pattern->getDescribedTemplate()) range = whole->getSourceRange();
  return commentsAt(declaration.getASTContext(), range.getBegin()).around(range, text);
}

}  // namespace smelt::translate::swift

#include "translate/swift/bridge.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include "tools/driver/failure.h"

namespace smelt::translate::swift {
namespace {

using llvm::formatv;
using Obstacle = std::optional<std::string>;

constexpr const char* includeBridge = "#include \"CxxBridge.h\"\n";

// What a function at the end of the file can name

Obstacle obstacleIn(clang::QualType type);

Obstacle obstacleIn(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  for (const clang::TemplateArgument& argument : arguments) {
    Obstacle found;
    if (argument.getKind() == clang::TemplateArgument::Type)
      found = obstacleIn(argument.getAsType());
    if (argument.getKind() == clang::TemplateArgument::Pack)
      found = obstacleIn(argument.getPackAsArray());
    if (found) return found;
  }
  return std::nullopt;
}

Obstacle obstacleIn(const clang::TagDecl& tag) {
  if (tag.getParentFunctionOrMethod() || !tag.hasNameForLinkage()) {
    return "it involves a type that has no name outside its function";
  }
  if (tag.getAccess() == clang::AS_private || tag.getAccess() == clang::AS_protected) {
    return "it involves the private type " + tag.getNameAsString();
  }
  if (tag.getQualifiedNameAsString().starts_with("__gnu") ||
      (tag.isInStdNamespace() && tag.getName().starts_with("_"))) {
    return "it involves a type that belongs to one implementation of the C++ library";
  }
  if (const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&tag)) {
    if (Obstacle found = obstacleIn(instance->getTemplateArgs().asArray())) return found;
  }
  const auto* outer = llvm::dyn_cast<clang::TagDecl>(tag.getDeclContext());
  return outer ? obstacleIn(*outer) : std::nullopt;
}

Obstacle obstacleIn(clang::QualType type) {
  if (!type->getPointeeType().isNull()) return obstacleIn(type->getPointeeType());
  if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe()) {
    return obstacleIn(array->getElementType());
  }
  if (const auto* function = type->getAs<clang::FunctionProtoType>()) {
    for (const clang::QualType parameter : function->param_types()) {
      if (Obstacle found = obstacleIn(parameter)) return found;
    }
    return obstacleIn(function->getReturnType());
  }
  const clang::TagDecl* tag = type->getAsTagDecl();
  return tag ? obstacleIn(*tag) : std::nullopt;
}

/// The class that must call a thunk its friend, as its author wrote it.
const clang::CXXRecordDecl* guardianOf(const clang::NamedDecl& decl) {
  if (decl.getAccess() != clang::AS_private && decl.getAccess() != clang::AS_protected)
    return nullptr;
  const auto* record = llvm::cast<clang::CXXRecordDecl>(decl.getDeclContext());
  const clang::CXXRecordDecl* pattern = record->getTemplateInstantiationPattern();
  return pattern ? pattern : record;
}

bool isEditable(const clang::Decl& decl, clang::SourceLocation location) {
  return location.isFileID() && !decl.getASTContext().getSourceManager().isInSystemHeader(location);
}

unsigned offsetOf(const clang::Decl& decl, clang::SourceLocation location) {
  return decl.getASTContext().getSourceManager().getFileOffset(location);
}

// C++'s side

clang::PrintingPolicy policyOf(const clang::Decl& decl) {
  clang::PrintingPolicy policy = decl.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.FullyQualifiedName = true;
  return policy;
}

/// Typedefs stay where they can, since uint64_t, for one, is another type on each platform.
std::string spell(clang::QualType type, const clang::FunctionDecl& function) {
  if (function.isTemplateInstantiation() || type->getContainedDeducedType()) {
    return type.getCanonicalType().getAsString(policyOf(function));
  }
  return clang::TypeName::getFullyQualifiedName(type, function.getASTContext(), policyOf(function));
}

std::string nameOf(const clang::NamedDecl& decl, bool isQualified) {
  std::string name;
  llvm::raw_string_ostream out(name);
  decl.getNameForDiagnostic(out, policyOf(decl), isQualified);
  return name;
}

bool isMutableReference(clang::QualType type) {
  return type->isLValueReferenceType() && !type.getNonReferenceType().isConstQualified();
}

/// The types of what crosses: the object, if there is one, and then the arguments.
std::vector<clang::QualType> crossingTypes(const clang::FunctionDecl& function,
                                           const Signature& signature) {
  std::vector<clang::QualType> types;
  if (signature.self) {
    types.push_back(
        llvm::cast<clang::CXXMethodDecl>(function).getFunctionObjectParameterReferenceType());
  }
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    types.push_back(function.getParamDecl(index)->getType());
  }
  return types;
}

std::string callExpression(const clang::FunctionDecl& function, const Signature& signature) {
  std::vector<std::string> arguments;
  for (const clang::QualType type : crossingTypes(function, signature)) {
    // A constant cannot lead to an overload that takes a mutable reference.
    const clang::QualType held =
        type->isReferenceType() ? type.getNonReferenceType() : type.withConst();
    std::string argument =
        formatv("smelt::at<{0}>(argument{1})", spell(held, function), arguments.size());
    if (type->isRValueReferenceType()) {
      argument = formatv("static_cast<{0}>({1})", spell(type, function), argument);
    }
    arguments.push_back(argument);
  }
  std::string callee =
      nameOf(function, /*isQualified=*/function.getFriendObjectKind() == clang::Decl::FOK_None);
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function)) {
    callee = nameOf(*constructor->getParent(), /*isQualified=*/true);
  } else if (signature.self) {
    callee = arguments.front() + "." + nameOf(function, /*isQualified=*/false);
    arguments.erase(arguments.begin());
  }
  return callee + "(" + llvm::join(arguments, ", ") + ")";
}

std::string prototype(const std::string& name, size_t arguments) {
  std::string text = name + "(void* result";
  for (size_t index = 0; index < arguments; ++index) text += formatv(", void* argument{0}", index);
  return text + ")";
}

// Swift's side

std::vector<Value> crossingValues(const Signature& signature) {
  std::vector<Value> values = signature.parameters;
  if (signature.self) values.insert(values.begin(), *signature.self);
  return values;
}

std::string entry(const std::string& name, const clang::FunctionDecl& function,
                  const Signature& signature, const std::string& call) {
  const std::vector<clang::QualType> types = crossingTypes(function, signature);
  std::string parameters = "\n    _ cxxResult: UnsafeMutableRawPointer";
  std::string locals;
  for (const auto& [index, value] : llvm::enumerate(crossingValues(signature))) {
    parameters += formatv(",\n    _ cxx{0}: UnsafeMutableRawPointer", index);
    locals += formatv(isMutableReference(types[index])
                          ? "    var {0}: {1} {{\n"
                            "        unsafeAddress {{ UnsafePointer(Cxx.argument(cxx{2})) }\n"
                            "        unsafeMutableAddress {{ Cxx.argument(cxx{2}) }\n"
                            "    }\n"
                          : "    let {0}: {1} = Cxx.argument(cxx{2}).pointee\n",
                      value.name, value.type, index);
  }
  std::string result = signature.result ? signature.result->type : "Void";
  if (function.getReturnType()->isReferenceType()) result = "UnsafeMutablePointer<" + result + ">";
  // A type may end in ! only where it stands alone.
  std::ranges::replace(result, '!', '?');
  return formatv(
      "\n@_cdecl(\"{0}\")\npublic func {0}({1}\n) -> OpaquePointer? {{\n{2}"
      "    return Cxx.answer(cxxResult) {{ () -> {3} in {4} }\n}\n",
      name, parameters, locals, result, call);
}

}  // namespace

Bridge::Bridge(const Program& program, std::set<std::string> precompiledUnits)
    : program_(program), precompiledUnits_(std::move(precompiledUnits)) {}

bool Bridge::isPrecompiled(const clang::ASTContext& context) const {
  return precompiledUnits_.contains(unitOf(context).path);
}

Obstacle Bridge::obstacle(const clang::NamedDecl& decl) {
  if (!decl.getLangOpts().CPlusPlus) return "it is declared in a C file";
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&decl);
      variable && variable->getTLSKind() != clang::VarDecl::TLS_None)
    return "each thread has its own";
  if (decl.getParentFunctionOrMethod()) return "it has no name outside its function";
  if (const auto* owner = llvm::dyn_cast<clang::TagDecl>(decl.getDeclContext())) {
    if (Obstacle found = obstacleIn(*owner)) return found;
  }
  const clang::CXXRecordDecl* guardian = guardianOf(decl);
  if (guardian && !isEditable(*guardian, guardian->getBraceRange().getEnd()))
    return "it is private";
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
  if (!function) return std::nullopt;
  if (function->isVariadic()) return "it is variadic";
  if (const clang::TemplateArgumentList* arguments = function->getTemplateSpecializationArgs()) {
    if (Obstacle found = obstacleIn(arguments->asArray())) return found;
  }
  return obstacleIn(function->getType());
}

Obstacle Bridge::obstacleToMoving(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* definition = nullptr;
  const clang::Stmt* body = function.getBody(definition);
  if (!body || definition->isDefaulted()) return "it has no body";
  if (definition->isTemplateInstantiation()) return "it is a template's";
  if (definition->isConstexpr()) return "it is constexpr";
  if (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(definition)) {
    return "it is a constructor or a destructor";
  }
  if (definition->getDeclaredReturnType()->getContainedDeducedType()) {
    return "its body decides the type of its result";
  }
  if (!isEditable(function, definition->getLocation()) ||
      !isEditable(function, body->getBeginLoc()) || !isEditable(function, body->getEndLoc())) {
    return "a macro or a system header defines it";
  }
  return obstacle(function);
}

std::string Bridge::callCxx(const clang::FunctionDecl& callee, const Signature& signature) {
  const auto& function = llvm::cast<clang::FunctionDecl>(reachable(&callee));
  std::string statement = callExpression(function, signature);
  if (isMutableReference(function.getReturnType()))
    statement = "smelt::addressOf(" + statement + ")";
  if (signature.result) statement = "smelt::give(result, " + statement + ")";
  const std::vector<clang::QualType> types = crossingTypes(function, signature);
  std::string call = addThunk(function, types.size(), statement) + "($0";

  std::string copies;
  for (const auto& [index, value] : llvm::enumerate(crossingValues(signature))) {
    std::string name = value.name;
    if (!isMutableReference(types[index])) {
      if (name == "self") name = "cxxSelf";
      copies += formatv("var {0} = {1}\n", name, value.name);
    }
    call += ", &" + name;
  }
  return formatv("{0}return {1} {{ {2}) }\n", copies,
                 signature.throws ? "try Cxx.call" : "Cxx.callOrTerminate", call);
}

std::string Bridge::addressOf(const clang::VarDecl& global) {
  const clang::NamedDecl& variable = reachable(&global);
  const std::string name = nameOf(variable, /*isQualified=*/true);
  const std::string thunk =
      addThunk(variable, 0, "smelt::give(result, smelt::addressOf(::" + name + "))");
  return "(Cxx.callOrTerminate(" + thunk + ") as UnsafeMutableRawPointer)";
}

void Bridge::moveToSwift(const clang::FunctionDecl& function) {
  if (obstacleToMoving(function)) return;
  const clang::FunctionDecl& definition = *function.getDefinition();
  const clang::Stmt& body = *definition.getBody();
  objc::Edit edit{offsetOf(function, body.getBeginLoc()), offsetOf(function, body.getEndLoc()) + 1,
                  "/* is in Swift */;"};
  const std::pair place(fileOf(definition), edit.begin);
  // A name with a qualifier cannot be declared again.
  if (definition.getQualifier()) {
    const clang::SourceManager& sources = function.getASTContext().getSourceManager();
    edit.begin = offsetOf(function, sources.getExpansionLoc(definition.getBeginLoc()));
    edit.text = "/* " + nameOf(function, /*isQualified=*/true) + " is in Swift. */";
  }
  bodies_.emplace(place, edit);
}

void Bridge::forwardToSwift(const clang::FunctionDecl& function, const Signature& signature,
                            const std::string& call) {
  const clang::FunctionDecl& definition = *function.getDefinition();
  const clang::Stmt& body = *definition.getBody();
  const std::pair place(fileOf(definition), offsetOf(function, body.getBeginLoc()));
  if (!forwarded_.insert(place).second) return;

  std::set<objc::Edit>& edits = request_.edits[place.first];
  edits.insert({0, 0, includeBridge});
  const std::string name = newName("inSwift_", function);
  std::string arguments = signature.self ? name + ", *this" : name;
  for (const clang::ParmVarDecl* parameter : definition.parameters()) {
    std::string argument = parameter->getNameAsString();
    if (argument.empty()) {
      argument = formatv("unnamed{0}", parameter->getFunctionScopeIndex());
      const unsigned offset = offsetOf(function, parameter->getLocation());
      edits.insert({offset, offset, " " + argument});
    }
    arguments += ", " + argument;
  }
  bodies_[place] = {place.second, offsetOf(function, body.getEndLoc()) + 1,
                    formatv("{{ return smelt::callSwift<{0}>({1}); }",
                            spell(function.getReturnType(), function), arguments)};
  entryDeclarations_ += "CxxThrown* " + prototype(name, crossingValues(signature).size()) + ";\n";
  entries_ += entry(name, function, signature, call);
}

objc::HostRequest Bridge::request() const {
  objc::HostRequest request = request_;
  for (const auto& [place, edit] : bodies_) request.edits[place.first].insert(edit);
  return request;
}

std::string Bridge::header() const {
  return formatv(R"(// The calls that cross between Swift and C++.
#pragma once

#include "crossing.h"

#ifdef __cplusplus
extern "C" {{
#endif

// These are at the ends of the C++ files.
{0}
#ifdef __cplusplus
// These are in Swift.
{1}}
#endif
)",
                 thunkDeclarations_, entryDeclarations_);
}

const Unit& Bridge::unitOf(const clang::ASTContext& context) const {
  return *std::ranges::find(program_.units, &context,
                            [](const Unit& unit) { return &unit.source->host().context(); });
}

/// No thunk can be added to a precompiled unit, so it goes in another that uses the same symbol.
const clang::NamedDecl& Bridge::reachable(const clang::NamedDecl* decl) const {
  const Unit& home = unitOf(decl->getASTContext());
  if (!precompiledUnits_.contains(home.path)) return *decl;
  for (const Unit& unit : program_.units) {
    if (precompiledUnits_.contains(unit.path) ||
        !unit.source->host().context().getLangOpts().CPlusPlus)
      continue;
    for (const llvm::GlobalValue& value : unit.source->host().module().global_values()) {
      const clang::Decl* defined = home.source->host().declarationOf(value.getName());
      if (!value.hasLocalLinkage() && defined != nullptr &&
          clang::declaresSameEntity(defined, decl)) {
        return llvm::cast<clang::NamedDecl>(*unit.source->host().declarationOf(value.getName()));
      }
    }
  }
  throw driver::Failure(
      "Swift cannot reach " + nameOf(*decl, /*isQualified=*/true) + " in " + home.path,
      driver::internalErrorStatus);
}

std::string Bridge::fileOf(const clang::Decl& decl) const {
  return program_.placeOf(decl.getLocation(), decl.getASTContext().getSourceManager()).file;
}

std::string Bridge::newName(const char* prefix, const clang::NamedDecl& decl) {
  std::string stem = prefix;
  for (const char letter : nameOf(decl, /*isQualified=*/true)) {
    if (llvm::isAlnum(letter) || stem.back() != '_') stem += llvm::isAlnum(letter) ? letter : '_';
  }
  std::string name = stem;
  for (int count = 2; !names_.insert(name).second; ++count) name = stem + std::to_string(count);
  return name;
}

std::string Bridge::addThunk(const clang::NamedDecl& decl, size_t arguments,
                             const std::string& statement) {
  const std::string& unit = unitOf(decl.getASTContext()).path;
  std::string& name = thunks_[{unit, statement}];
  if (!name.empty()) return name;
  name = newName("inCxx_", decl);
  const std::string head = prototype(name, arguments);
  thunkDeclarations_ += "CxxThrown* " + head + ";\n";

  std::string& ending = request_.endings[unit];
  if (ending.empty()) ending = std::string("\n// What Swift calls.\n") + includeBridge;
  ending += formatv(
      "\nCxxThrown* {0} try {{\n  {1};\n  return nullptr;\n"
      "} catch (...) {{\n  return smelt::caught();\n}\n",
      head, statement);
  if (const clang::CXXRecordDecl* guardian = guardianOf(decl)) {
    const unsigned end = offsetOf(decl, guardian->getBraceRange().getEnd());
    request_.edits[fileOf(*guardian)].insert(
        {{0, 0, includeBridge}, {end, end, "  friend CxxThrown* ::" + head + ";\n"}});
  }
  return name;
}

}  // namespace smelt::translate::swift

// Names and types.
#include "translate/swift/host/module.h"

#include <clang/AST/RecordLayout.h>

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Beyond this, the tuple that holds a struct's array is too much for Swift's compiler.
constexpr uint64_t longestFixedArray = 1024;
constexpr int64_t greatestAlignment = 16;

std::string operatorName(OverloadedOperatorKind kind) {
  static const std::map<OverloadedOperatorKind, const char*> names = {
      {OO_Plus, "plus"},         {OO_Minus, "minus"},           {OO_Star, "times"},
      {OO_Slash, "over"},        {OO_PlusEqual, "add"},         {OO_MinusEqual, "subtract"},
      {OO_StarEqual, "multiply"}, {OO_SlashEqual, "divide"},    {OO_Equal, "assign"},
      {OO_EqualEqual, "equals"}, {OO_ExclaimEqual, "differs"},  {OO_Less, "isLess"},
      {OO_Greater, "isGreater"}, {OO_Call, "callAsFunction"},   {OO_Subscript, "element"},
      {OO_LessLess, "insert"},   {OO_PlusPlus, "increment"},    {OO_MinusMinus, "decrement"}};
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
  if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&declaration)) {
    name += suffixOf(instance->getTemplateArgs().asArray(), true);
  }
  return identifier(name);
}

std::string spellNumber(const BuiltinType& type) {
  static const std::map<BuiltinType::Kind, const char*> names = {
      {BuiltinType::Void, "Void"},      {BuiltinType::Bool, "Bool"},
      {BuiltinType::Char_S, "CChar"},   {BuiltinType::SChar, "Int8"},
      {BuiltinType::UChar, "UInt8"},    {BuiltinType::Short, "Int16"},
      {BuiltinType::UShort, "UInt16"},  {BuiltinType::Int, "Int32"},
      {BuiltinType::UInt, "UInt32"},    {BuiltinType::Long, "Int"},
      {BuiltinType::ULong, "UInt"},     {BuiltinType::LongLong, "Int64"},
      {BuiltinType::ULongLong, "UInt64"}, {BuiltinType::Float, "Float"},
      {BuiltinType::Double, "Double"},  {BuiltinType::NullPtr, "UnsafeMutableRawPointer!"}};
  const auto found = names.find(type.getKind());
  if (found == names.end()) refuse("uses the type " + nameOf(QualType(&type, 0)));
  return found->second;
}

QualType durationOf(QualType type) {
  return libraryClass(type) == "time_point" ? typeArgument(type, 1) : type;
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
  const bool shared = !function.isExternallyVisible() && !sources.isInMainFile(function.getLocation());
  return !shared && !function.hasAttr<CUDADeviceAttr>() && !Bridge::obstacleToMoving(function);
}

std::string exceptionKind(QualType type) {
  const std::string name = libraryClass(type);
  const bool known = isAmong(name,
                             "exception logic_error invalid_argument domain_error length_error "
                             "out_of_range runtime_error range_error overflow_error underflow_error");
  return known ? llvm::convertToCamelFromSnakeCase(name) : "";
}

std::string handleName(QualType type) {
  const RecordDecl* record = type->isPointerType() ? pointee(type)->getAsRecordDecl() : nullptr;
  if (record && record->getName() == "CUstream_st") return "GPUStream";
  return record && record->getName() == "CUevent_st" ? "GPUEvent" : "";
}

std::pair<int64_t, int64_t> tickOf(QualType type) {
  const auto* ratio =
      cast<ClassTemplateSpecializationDecl>(typeArgument(durationOf(type), 1)->getAsRecordDecl());
  const TemplateArgumentList& parts = ratio->getTemplateArgs();
  return {parts[0].getAsIntegral().getExtValue(), parts[1].getAsIntegral().getExtValue()};
}

QualType numberOf(QualType type) {
  if (isAmong(libraryClass(type), "duration time_point")) return typeArgument(durationOf(type));
  const EnumDecl* enumeration = type->getAsEnumDecl();
  return enumeration && !enumeration->hasNameForLinkage() ? enumeration->getIntegerType() : type;
}

Module::Module(const Program& program, const std::vector<const ASTContext*>& units)
    : program(program), catalog(units) {
  scopes_[""][program.name];
}

bool Module::has(Mark mark, const NamedDecl& declaration) {
  return marks_.contains({mark, catalog.keyOf(declaration)});
}

void Module::mark(Mark mark, const NamedDecl& declaration) {
  changed |= marks_.emplace(mark, catalog.keyOf(declaration)).second;
}

const Reason* Module::whyCxx(const NamedDecl& declaration) {
  const auto found = reasons_.find(catalog.keyOf(declaration));
  return found == reasons_.end() ? nullptr : &found->second;
}

void Module::keepCxx(const NamedDecl& declaration, Reason reason) {
  changed |= reasons_.emplace(catalog.keyOf(declaration), std::move(reason)).second;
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
  const std::string name = field.getNameAsString();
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
    if (const size_t at = spelled.find("CChar"); at != std::string::npos) spelled.replace(at, 5, "Int8");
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

  auto& scope = scopes_[method ? catalog.keyOf(*method->getParent()) : ""];
  const auto isFree = [&](const std::string& candidate) {
    const auto found = scope.find(candidate);
    return found == scope.end() || (!found->second.empty() && !found->second.contains(signature));
  };
  if (const TemplateArgumentList* list = function.getTemplateSpecializationArgs(); list && !fixed) {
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
  if (scopes_[method ? catalog.keyOf(*method->getParent()) : ""][name].size() > 1) return true;
  if (method || !function.getIdentifier()) return false;
  // Swift's own library and C's may have the name as well.
  const auto namesakes =
      function.getASTContext().getTranslationUnitDecl()->lookup(function.getDeclName());
  return isAmong(name, "abs dump max min print stride swap zip") || isMathFunction(name) ||
         llvm::any_of(namesakes, [](const NamedDecl* other) { return !isUsers(*other); });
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
  if (!whyCxx(function) && function.hasBody()) return has(Mark::Throws, function);
  // With no handler anywhere, an exception may as well end the program where it leaves C++.
  return catches && !function.getType()->castAs<FunctionProtoType>()->isNothrow();
}

Signature Module::crossing(const FunctionDecl& function) {
  if (const std::optional<std::string> obstacle = Bridge::obstacle(function)) refuse(obstacle->substr(3));
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function)) refuse("is a constructor or destructor");
  const auto cross = [&](std::string name, QualType type, const std::string& verb) {
    if (!isExact(type) || type.getNonReferenceType()->isArrayType() || type->isRValueReferenceType()) {
      refuse(verb + nameOf(type.getNonReferenceType()) + ", which cannot pass between Swift and C++");
    }
    return Value{std::move(name), spell(type)};
  };
  Signature signature = {.throws = throws(function)};
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function); method && method->isInstance()) {
    signature.self = cross("self", method->getFunctionObjectParameterType(), "is a method of ");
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
  const auto [entry, isNew] = comments_.try_emplace({&context, file}, context, file);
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

std::string Module::spell(QualType type) {
  type = numberOf(type.getNonReferenceType().getCanonicalType());
  if (type.isVolatileQualified() && !type->isScalarType()) refuse("uses a volatile struct");
  if (const auto* number = type->getAs<BuiltinType>()) return spellNumber(*number);
  if (const std::string handle = handleName(type); !handle.empty()) return handle;
  if (const ArrayType* array = type->getAsArrayTypeUnsafe()) {
    if (array->getElementType()->isVariablyModifiedType()) refuse("has rows of variable length");
    if (isObject(innermost(type))) refuse("has an array of " + nameOf(innermost(type)));
    return pointerTo(type);
  }
  if (const QualType target = pointee(type); !target.isNull()) {
    if (target->isVoidType()) return "UnsafeMutableRawPointer!";
    if (target->isFunctionType()) refuse("uses a pointer to a function");
    if (target->isVariablyModifiedType()) refuse("has rows of variable length");
    if (target->isArrayType()) return spell(target);
    if (target->isRecordType() && target->isIncompleteType()) return "OpaquePointer!";
    if (type->isPointerType() && isObject(target)) return spell(target) + "!";
    return pointerTo(target);
  }
  if (const EnumDecl* enumeration = type->getAsEnumDecl()) {
    if (isUsers(*enumeration)) return require(*enumeration);
    if (enumeration->getName() == "cudaError") return "Status";
    if (isFromToolkit(*enumeration)) return wantedName(*enumeration);
  }
  if (const RecordDecl* record = type->getAsRecordDecl()) return spellRecord(*record, type);
  refuse("uses the type " + nameOf(type));
}

std::string Module::spellNested(QualType type) {
  std::string spelled = spell(type);
  if (spelled.ends_with('!')) spelled.back() = '?';
  return spelled;
}

std::string Module::pointerTo(QualType type) {
  return "UnsafeMutablePointer<" + spellNested(innermost(type.getNonReferenceType())) + ">!";
}

std::string Module::spellField(const FieldDecl& field) {
  const QualType type = field.getType();
  if (!type->isArrayType()) return spell(type) + (isObject(type) ? "!" : "");
  const uint64_t count = type->isConstantArrayType() ? elementCount(type) : 0;
  if (count == 0 || count > longestFixedArray) refuse("has the long array " + nameOf(field));
  requireExact(innermost(type));
  draft.fixedArrays.insert(count);
  return fixedArrayName(count) + "<" + spellNested(innermost(type)) + ">";
}

std::string Module::spellLibrary(const std::string& name, QualType type) {
  static const std::map<std::string, std::string> simple = {
      {"string", "ByteString"}, {"path", "Path"}, {"ostream", "TextStream"}};
  if (simple.contains(name)) return simple.at(name);
  if (!exceptionKind(type).empty()) return "CxxException";
  if (isAmong(name, "vector optional unique_ptr")) {
    const QualType element = typeArgument(type);
    const bool plain = !isObject(element) && !element->isArrayType();
    if (name == "optional" && plain && pointee(element).isNull()) return spell(element) + "?";
    if (name == "unique_ptr" && !isObject(innermost(element))) {
      return "UniquePointer<" + spellNested(innermost(element)) + ">";
    }
    if (name == "vector" && libraryClass(typeArgument(type, 1)) == "allocator" &&
        !hasUserDestructor(element)) {
      return "Vector<" + spellNested(element) + ">";
    }
  }
  refuse("uses std::" + (name == "wide" ? "wstring" : name));
}

std::string Module::spellRecord(const RecordDecl& record, QualType type) {
  const auto* cxx = dyn_cast<CXXRecordDecl>(&record);
  if (cxx && cxx->isLambda()) {
    const CXXMethodDecl* call = cxx->getLambdaCallOperator();
    if (cxx->isGenericLambda()) refuse("has a lambda with auto parameters");
    if (has(Mark::Throws, *call)) refuse("passes on a lambda that throws");
    std::vector<std::string> parameters;
    for (const ParmVarDecl* parameter : call->parameters()) {
      const QualType given = parameter->getType();
      const bool shared = given->isReferenceType() && !isObject(given) &&
                          (isMutableReference(given) || has(Mark::Pinned, *parameter));
      if (shared || given->isPointerType()) refuse("passes on a lambda that takes an address");
      parameters.push_back(spell(given));
    }
    return "(" + join(parameters) + ") -> " + spellNested(call->getReturnType());
  }
  if (const std::string name = libraryClass(type); !name.empty()) return spellLibrary(name, type);
  if (!isUsers(record)) {
    if (record.getName() == "dim3") return "Size";
    if (isAmong(record.getName(), "_IO_FILE __sFILE")) return "FILE";
    if (isAmong(record.getName(), "timeval timespec")) return record.getNameAsString();
    if (isFromToolkit(record) && record.hasNameForLinkage()) return wantedName(record);
  }
  const RecordDecl* definition = record.getDefinition();
  if (!definition) refuse("uses the incomplete type " + nameOf(type));
  const Reason* reason = whyOpaque(*definition);
  const bool overaligned =
      record.getASTContext().getTypeAlignInChars(type).getQuantity() > greatestAlignment;
  if (reason && (isObject(type) || overaligned)) {
    refuse("uses " + nameOf(type) + ", which " + reason->what);
  }
  return require(*definition);
}

const Reason* Module::whyOpaque(const RecordDecl& record) {
  const std::string& key = catalog.keyOf(record);
  if (!whyCxx(record) && !draft.required.contains(key) && checking_.insert(key).second) {
    try {
      checkFields(record);
    } catch (const Unsupported& refusal) {
      keepCxx(record, {{}, refusal.what});
    }
    checking_.erase(key);
  }
  return whyCxx(record);
}

void Module::checkFields(const RecordDecl& record) {
  const auto* cxx = dyn_cast<CXXRecordDecl>(&record);
  if (!isUsers(record)) refuse("belongs to a C++ library");
  if (record.isUnion()) refuse("is a union");
  if (cxx && cxx->getNumBases() != 0) refuse("has a base class");
  if (cxx && cxx->isPolymorphic()) refuse("has virtual methods");
  const ASTContext& context = record.getASTContext();
  const ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  if (layout.getAlignment().getQuantity() > greatestAlignment) {
    refuse("is aligned to more than 16 bytes");
  }
  for (const FieldDecl* field : record.fields()) {
    const QualType type = field->getType();
    if (field->isBitField()) refuse("has a bit field");
    if (field->isAnonymousStructOrUnion()) refuse("has an unnamed member");
    if (type->isReferenceType()) refuse("has a reference as a member");
    if (field->hasAttr<NoUniqueAddressAttr>()) refuse("has members that overlap");
    if (spellField(*field).starts_with('(')) refuse("holds a lambda");
    const uint64_t alignment = context.getTypeAlign(innermost(type).getCanonicalType());
    if (layout.getFieldOffset(field->getFieldIndex()) % alignment != 0 ||
        alignment > static_cast<uint64_t>(context.toBits(layout.getAlignment()))) {
      refuse("is packed");
    }
  }
}

Code Module::zero(QualType type) {
  const std::string spelled = spell(type);
  if (spelled == "Bool") return {"false"};
  if (spelled == "GPUStream") return {"GPUStream.default"};
  if (spelled == "GPUEvent") return {"GPUEvent.none"};
  if (spelled.ends_with('!') || spelled.ends_with('?')) return literal("nil");
  if (numberOf(type)->isBuiltinType()) return literal("0");
  if (type->isEnumeralType()) return {spelled + "(rawValue: 0)"};
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const bool plain = record && record->hasTrivialDefaultConstructor() &&
                     !record->hasUserDeclaredConstructor();
  return plain ? Code{spelled + "()"} : Code{"zeroed(" + spelled + ".self)"};
}

bool Module::isExact(QualType type) {
  type = numberOf(innermost(type.getNonReferenceType()));
  if (const QualType target = pointee(type); !target.isNull()) {
    if (target->isVoidType() || target->isIncompleteType()) return true;
    // A struct may point to itself.
    const std::string key = "*" + nameOf(target);
    if (!checking_.insert(key).second) return true;
    const bool exact = isExact(target);
    checking_.erase(key);
    return exact;
  }
  const RecordDecl* record = type->getAsRecordDecl();
  if (!record) return true;
  const auto* cxx = dyn_cast<CXXRecordDecl>(record);
  if (isObject(type) || !libraryClass(type).empty() || (cxx && cxx->isLambda())) return false;
  return !isUsers(*record) || whyOpaque(*record) ||
         llvm::all_of(record->fields(), [&](const FieldDecl* f) { return isExact(f->getType()); });
}

void Module::requireExact(QualType type) {
  if (!isExact(type)) refuse("depends on the bytes of " + nameOf(type) + ", which differ in Swift");
}

}  // namespace smelt::translate::swift

// The Swift type of each C++ type.
#include <clang/AST/RecordLayout.h>

#include "translate/swift/host/module.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Beyond this, the tuple that holds a struct's array is too much for Swift's compiler.
constexpr uint64_t longestFixedArray = 1024;

constexpr int64_t largestStruct = 65536;

constexpr int64_t greatestAlignment = 16;

std::string importedName(const TagDecl& tag) {
  const TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl();
  return alias ? alias->getNameAsString() : tag.getNameAsString();
}

std::string spellNumber(const BuiltinType& type) {
  static const std::map<BuiltinType::Kind, const char*> names = {
      {BuiltinType::Void, "Void"},        {BuiltinType::Bool, "Bool"},
      {BuiltinType::Char_S, "CChar"},     {BuiltinType::SChar, "Int8"},
      {BuiltinType::UChar, "UInt8"},      {BuiltinType::Short, "Int16"},
      {BuiltinType::UShort, "UInt16"},    {BuiltinType::Int, "Int32"},
      {BuiltinType::UInt, "UInt32"},      {BuiltinType::Long, "Int"},
      {BuiltinType::ULong, "UInt"},       {BuiltinType::LongLong, "Int64"},
      {BuiltinType::ULongLong, "UInt64"}, {BuiltinType::Float, "Float"},
      {BuiltinType::Double, "Double"},    {BuiltinType::NullPtr, "UnsafeMutableRawPointer!"}};
  const auto found = names.find(type.getKind());
  if (found == names.end()) refuse("uses the type " + nameOf(QualType(&type, 0)));
  return found->second;
}

/// Each C++ library draws its own random numbers, so Swift holds these as bytes and calls C++.
bool isRandom(const std::string& name) {
  return isAmong(name,
                 "mersenne_twister_engine linear_congruential_engine uniform_int_distribution "
                 "uniform_real_distribution normal_distribution bernoulli_distribution");
}

QualType durationOf(QualType type) {
  return libraryClass(type) == "time_point" ? typeArgument(type, 1) : type;
}

}  // namespace

std::string exceptionKind(QualType type) {
  const std::string name = libraryClass(type);
  const bool known =
      isAmong(name,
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

bool isNamedEnum(QualType type) { return numberOf(type)->isEnumeralType(); }

std::string Module::spell(QualType type) {
  type = numberOf(type.getNonReferenceType().getCanonicalType());
  if (type.isVolatileQualified() && !type->isScalarType()) refuse("uses a volatile struct");
  if (type->isFunctionType()) refuse("uses a pointer to a function");
  if (const auto* number = type->getAs<BuiltinType>()) return spellNumber(*number);
  if (const std::string handle = handleName(type); !handle.empty()) return handle;
  if (const ArrayType* array = type->getAsArrayTypeUnsafe()) {
    if (array->getElementType()->isVariablyModifiedType()) refuse("has rows of variable length");
    if (isObject(innermost(type))) refuse("has an array of " + nameOf(innermost(type)));
    return pointerTo(type);
  }
  if (const QualType target = pointee(type); !target.isNull()) {
    if (target->isVoidType()) return "UnsafeMutableRawPointer!";
    if (target->isVariablyModifiedType()) refuse("has rows of variable length");
    if (target->isArrayType()) return spell(target);
    if (target->isRecordType() && target->isIncompleteType()) return "OpaquePointer!";
    if (type->isPointerType() && isObject(target)) return spell(target) + "!";
    return pointerTo(target);
  }
  if (const EnumDecl* enumeration = type->getAsEnumDecl()) {
    if (isUsers(*enumeration)) return require(*enumeration);
    if (enumeration->getName() == "cudaError") return "Status";
    if (isFromToolkit(*enumeration)) return importedName(*enumeration);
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
  return spellFixedArray(type);
}

std::string Module::spellFixedArray(QualType type) {
  const uint64_t count = type->isConstantArrayType() ? elementCount(type) : 0;
  if (count == 0 || count > longestFixedArray) refuse("holds the array " + nameOf(type));
  requireExact(innermost(type));
  draft.fixedArrays.insert(count);
  return fixedArrayName(count) + "<" + spellNested(innermost(type)) + ">";
}

std::string Module::spellLibrary(const std::string& name, QualType type) {
  static const std::map<std::string, std::string> simple = {
      {"string", "ByteString"}, {"path", "Path"}, {"ostream", "TextStream"}};
  if (simple.contains(name)) return simple.at(name);
  if (name == "array" && !typeArgument(type)->isArrayType()) return spellFixedArray(arrayIn(type));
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
  if (const std::string name = libraryClass(type); !name.empty() && !isRandom(name)) {
    return spellLibrary(name, type);
  }
  if (!isUsers(record)) {
    if (record.getName() == "dim3") return "Size";
    if (isAmong(record.getName(), "_IO_FILE __sFILE")) return "FILE";
    if (isAmong(record.getName(), "timeval timespec")) return record.getNameAsString();
    if (isFromToolkit(record) && record.hasNameForLinkage()) return importedName(record);
  }
  const RecordDecl* definition = record.getDefinition();
  if (!definition) refuse("uses the incomplete type " + nameOf(type));
  const Reason* reason = whyOpaque(*definition);
  const TypeInfoChars layout = record.getASTContext().getTypeInfoInChars(type);
  const bool fits = layout.Align.getQuantity() <= greatestAlignment &&
                    static_cast<uint64_t>(layout.Width / layout.Align) <= longestFixedArray;
  if (reason && (isObject(type) || !fits)) {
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
  if (layout.getSize().getQuantity() > largestStruct) refuse("is larger than 64 KiB");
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
  if (type->isEnumeralType())
    return {spelled + "(rawValue: " + zero(type->getAsEnumDecl()->getIntegerType()).text + ")"};
  if (libraryClass(type) == "array") return literal("[]");
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const bool plain =
      record && record->hasTrivialDefaultConstructor() && !record->hasUserDeclaredConstructor();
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
  const std::string library = libraryClass(type);
  if (library == "array") return isExact(typeArgument(type));
  if (isObject(type) || (!library.empty() && !isRandom(library)) || (cxx && cxx->isLambda()))
    return false;
  return !isUsers(*record) || whyOpaque(*record) ||
         llvm::all_of(record->fields(), [&](const FieldDecl* f) { return isExact(f->getType()); });
}

void Module::requireExact(QualType type) {
  if (!isExact(type)) refuse("depends on the bytes of " + nameOf(type) + ", which differ in Swift");
}

}  // namespace smelt::translate::swift

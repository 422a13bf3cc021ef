// Which types Metal has, how it spells them, and where address spaces go in them.
#include <llvm/Support/Regex.h>

#include "translate/metal/names.h"
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

/// Null if Metal lacks it. A double is asked for only where a float does as well.
const char* nameOfBuiltin(const BuiltinType& type) {
  using Kind = BuiltinType::Kind;
  static const std::map<Kind, const char*> names = {
      {Kind::Void, "void"},       {Kind::Bool, "bool"},   {Kind::Char_S, "char"},
      {Kind::SChar, "int8_t"},    {Kind::UChar, "uchar"}, {Kind::Short, "short"},
      {Kind::UShort, "ushort"},   {Kind::Int, "int"},     {Kind::UInt, "uint"},
      {Kind::Long, "long"},       {Kind::ULong, "ulong"}, {Kind::LongLong, "long"},
      {Kind::ULongLong, "ulong"}, {Kind::Float, "float"}, {Kind::Double, "float"}};
  const auto found = names.find(type.getKind());
  return found == names.end() ? nullptr : found->second;
}

StringRef systemRecordName(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record != nullptr && isFromSystem(*record) ? record->getName() : "";
}

}  // namespace

bool isDouble(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Double); }

bool isHalf(QualType type) { return systemRecordName(type) == "__half"; }

bool holdsPointer(QualType type) {
  const Type* element = type->getBaseElementTypeUnsafe();
  const RecordDecl* record = element->getAsRecordDecl();
  if (record == nullptr) return element->isPointerType();
  return llvm::any_of(record->fields(),
                      [](const FieldDecl* field) { return holdsPointer(field->getType()); });
}

std::string Rewriter::Vector::name() const {
  const std::string plain = lane + std::to_string(count);
  if (!isNative) return llvm::toUpper(plain.front()) + plain.substr(1);
  return count == 3 ? "packed_" + plain : plain;
}

std::optional<Rewriter::Vector> Rewriter::vectorOf(QualType type) const {
  static const llvm::Regex form("^(u?char|u?short|u?int|u?long|float|__half)(long)?([1-4])$");
  llvm::SmallVector<StringRef> parts;
  if (!form.match(systemRecordName(type), &parts)) return std::nullopt;
  Vector vector{parts[1].ltrim('_').str(), unsigned(parts[3].front() - '0')};
  // Metal aligns four longs to 32 bytes.
  const bool isWide = parts[1].ends_with("long") && vector.count > 2;
  vector.isNative =
      vector.count > 1 && !isWide && !workbench_.structVectors.contains(vector.name());
  return vector;
}

void Rewriter::makeStruct(QualType vector, SourceLocation location) {
  const std::optional<Vector> found = vectorOf(vector);
  if (!found || !found->isNative) return;
  refuse(location, "it uses half2 in a way that Metal's vectors do not allow");
  if (found->lane != "half") workbench_.structVectors.insert(found->name());
}

std::optional<std::string> Rewriter::systemName(QualType type) const {
  if (const std::optional<Vector> vector = vectorOf(type)) return vector->name();
  if (isHalf(type)) return "half";
  const StringRef name = systemRecordName(type);
  if (name == "thread_block") return "ThreadBlock";
  if (name != "thread_block_tile") return std::nullopt;
  const auto& tile = cast<ClassTemplateSpecializationDecl>(*type->getAsCXXRecordDecl());
  const uint64_t size = tile.getTemplateArgs()[0].getAsIntegral().getZExtValue();
  if (size > 32) return std::nullopt;
  return "ThreadTile<" + std::to_string(size) + ">";
}

/// Refuses a type that Metal lacks, and prints the declarations of one that it has.
void Rewriter::check(QualType type, SourceLocation location, bool isInMemory) {
  type = type.getCanonicalType();
  if (workbench_.refusal || type->isDependentType() || type->isNullPtrType()) return;
  refuseIf(type.isVolatileQualified(), location,
           "it uses volatile memory, which Metal does not keep in step between threads");
  if (isDouble(type)) {
    refuseIf(isInMemory || !workbench_.doubleIsFloat, location, "it uses double");
  } else if (type->isPointerType() || type->isReferenceType()) {
    refuseIf(type->getPointeeType()->isFunctionType(), location, "it uses a function pointer");
    check(type->getPointeeType(), location, type->isPointerType());
  } else if (type->isConstantArrayType() || type->isIncompleteArrayType()) {
    refuseIf(type->isConstantArrayType() && workbench_.context.getTypeSize(type) == 0, location,
             "it has an array of no elements");
    check(workbench_.context.getAsArrayType(type)->getElementType(), location, isInMemory);
  } else if (const TagDecl* tag = type->getAsTagDecl(); tag != nullptr && !isFromSystem(*tag)) {
    const auto* record = dyn_cast<CXXRecordDecl>(tag);
    if (record == nullptr) require(*tag);
    if (record != nullptr && !record->isLambda()) requireFields(*record);
  } else {
    const auto* builtin = type->getAs<BuiltinType>();
    if (builtin != nullptr ? nameOfBuiltin(*builtin) != nullptr : systemName(type).has_value())
      return;
    refuse(location,
           "it uses the type '" +
               type.getUnqualifiedType().getAsString(workbench_.context.getPrintingPolicy()) +
               "', which Metal lacks");
  }
}

/// As at program scope. Pointers point to device memory.
std::string Rewriter::spell(QualType type, const std::string& declarator) {
  type = type.getCanonicalType();
  if (const ConstantArrayType* array = workbench_.context.getAsConstantArrayType(type)) {
    return spell(array->getElementType(),
                 declarator + "[" + std::to_string(array->getZExtSize()) + "]");
  }
  if (type->isPointerType()) {
    const QualType pointee = type->getPointeeType();
    if (pointee->isPointerType()) return spell(pointee, "device* " + declarator);
    return "device " +
           spell(pointee, pointee->isArrayType() ? "(*" + declarator + ")" : "* " + declarator);
  }
  std::string name = systemName(type).value_or("");
  if (const auto* builtin = type->getAs<BuiltinType>(); builtin && nameOfBuiltin(*builtin)) {
    name = nameOfBuiltin(*builtin);
  }
  for (const Decl* scope = name.empty() ? type->getAsTagDecl() : nullptr; scope != nullptr;
       scope = dyn_cast_or_null<Decl>(scope->getDeclContext())) {
    const auto* named = dyn_cast<NamedDecl>(scope);
    const auto* tag = dyn_cast<TagDecl>(scope);
    if (tag != nullptr && tag->getTypedefNameForAnonDecl())
      named = tag->getTypedefNameForAnonDecl();
    if (named == nullptr || (tag == nullptr && named->getDeclName().isEmpty())) continue;
    if (refuseIf(isa<FunctionDecl>(scope) || named->getDeclName().isEmpty(), scope->getLocation(),
                 "it needs to name a type that has no name outside its function")) {
      break;
    }
    std::string part = text_.legalName(named->getName());
    if (const auto* special = dyn_cast<ClassTemplateSpecializationDecl>(scope)) {
      part += spell(special->getTemplateArgs().asArray());
    }
    if (!name.empty()) part += "::";
    name.insert(0, part);
  }
  if (type.isConstQualified()) name.insert(0, "const ");
  const bool isJoined =
      declarator.empty() || declarator.starts_with('*') || declarator.starts_with('&');
  return StringRef(name + (isJoined ? "" : " ") + declarator).rtrim().str();
}

std::string Rewriter::spell(ArrayRef<TemplateArgument> arguments) {
  std::vector<std::string> parts;
  for (const TemplateArgument& argument : arguments) {
    if (argument.getKind() == TemplateArgument::Type) {
      check(argument.getAsType(), {});
      parts.push_back(spell(argument.getAsType()));
    } else if (argument.getKind() == TemplateArgument::Integral) {
      const QualType type = argument.getIntegralType();
      std::string value = llvm::toString(argument.getAsIntegral(), 10);
      if (type->isBooleanType()) value = argument.getAsIntegral().isZero() ? "false" : "true";
      parts.push_back(type->isEnumeralType() ? spell(type) + "(" + value + ")" : value);
    } else {
      refuse({}, "a template takes more than plain types and values");
    }
  }
  return "<" + llvm::join(parts, ", ") + ">";
}

/// A type in which no pointer or reference is written.
void Rewriter::rewriteType(TypeLoc type) {
  type = type.getUnqualifiedLoc();
  const SourceLocation location = type.getBeginLoc();
  if (workbench_.refusal) return;
  if (const auto array = type.getAs<ArrayTypeLoc>()) {
    visitConstant(array.getSizeExpr());
    rewriteType(array.getElementLoc());
  } else if (const auto inner = type.getAs<ParenTypeLoc>()) {
    rewriteType(inner.getInnerLoc());
  } else if (type.getAs<BuiltinTypeLoc>()) {
    if (!isDouble(type.getType())) check(type.getType(), location);
  } else if (const auto deduced = type.getAs<AutoTypeLoc>()) {
    refuseIf(deduced.isDecltypeAuto() || deduced.isConstrained(), location,
             "it uses a special auto");
  } else if (type.getAs<SubstTemplateTypeParmTypeLoc>()) {
    refuseIf(type.getType()->isPointerType() || type.getType()->isReferenceType(), location,
             "a template's argument is a pointer or a reference");
  } else if (const auto member = type.getAs<DependentNameTypeLoc>()) {
    rewriteQualifier(member.getQualifierLoc());
  } else if (!type.getAs<TemplateTypeParmTypeLoc>()) {
    rewriteNamedType(type);
  }
}

void Rewriter::rewriteNamedType(TypeLoc type) {
  const SourceLocation location = type.getBeginLoc();
  const NamedDecl* named = nullptr;
  if (const auto alias = type.getAs<TypedefTypeLoc>()) named = alias.getDecl();
  if (const auto alias = type.getAs<UsingTypeLoc>()) named = alias.getDecl()->getTargetDecl();
  if (const auto tag = type.getAs<TagTypeLoc>()) named = tag.getDecl();
  const auto instance = type.getAs<TemplateSpecializationTypeLoc>();
  if (instance) named = instance.getTypePtr()->getTemplateName().getAsTemplateDecl();
  const bool isSize = isa<PredefinedSugarType>(type.getTypePtr());
  if (refuseIf(named == nullptr && !isSize, location,
               "it writes a type in a way that is not translated")) {
    return;
  }
  const auto* builtin = type.getType()->getAs<BuiltinType>();
  const bool isMetalsOwn =
      named != nullptr && builtin != nullptr && isReserved(named->getName()) &&
      builtin->isInteger() && named->getDeclContext()->isFileContext() &&
      (isFromSystem(*named) || text_.legalName(named->getName()) == named->getName());
  if (isMetalsOwn) return edits_.replace(spanOf(type.getSourceRange()), named->getName().str());
  if (isSize || isFromSystem(*named)) {
    refuseIf(type.getType()->isDependentType() || type.getType()->isPointerType(), location,
             "it uses a library's type '" + type.getType().getAsString() + "'");
    if (!isDouble(type.getType())) check(type.getType(), location);
    return edits_.replace(spanOf(type.getSourceRange()), spell(type.getType()));
  }
  refuseIf(!type.getAs<UsingTypeLoc>().isNull() || isa<TypeAliasTemplateDecl>(named), location,
           "it names a type through a using-declaration or an alias template");
  rewriteQualifier(type.getPrefix());
  if (!instance) return require(*named);
  for (unsigned index = 0; index < instance.getNumArgs(); ++index) {
    rewriteArgument(instance.getArgLoc(index));
  }
  const Decl* record = type.getType()->getAsCXXRecordDecl();
  if (record == nullptr) record = cast<TemplateDecl>(named)->getTemplatedDecl();
  if (record != nullptr) require(*record);
}

void Rewriter::rewriteQualifier(NestedNameSpecifierLoc qualifier) {
  if (!qualifier) return;
  if (const TypeLoc type = qualifier.getAsTypeLoc()) return rewriteType(type);
  if (const auto [space, prefix] = qualifier.getAsNamespaceAndPrefix(); space != nullptr) {
    refuseIf(isa<NamespaceAliasDecl>(space), qualifier.getBeginLoc(), "it uses a namespace alias");
    rewriteQualifier(prefix);
  }
}

void Rewriter::rewriteArgument(const TemplateArgumentLoc& argument) {
  const TemplateArgument::ArgKind kind = argument.getArgument().getKind();
  if (kind == TemplateArgument::Type) {
    check(argument.getArgument().getAsType(), argument.getLocation());
    return rewriteType(argument.getTypeSourceInfo()->getTypeLoc());
  }
  if (refuseIf(kind != TemplateArgument::Expression, argument.getLocation(),
               "a template takes more than plain types and values")) {
    return;
  }
  visitConstant(argument.getSourceExpression());
}

/// Qualifies what the outermost pointer or reference points to with `space`, and what any other
/// does with `device`. The innermost type is left for the caller, and returned with its space.
std::pair<TypeLoc, Space> Rewriter::qualifyLevels(TypeLoc type, Space space, bool decays) {
  const bool isParameterArray = decays && type.getType()->isArrayType();
  Space pending = isParameterArray ? std::exchange(space, Space::Device) : Space::None;
  for (;; type = type.getNextTypeLoc()) {
    type = type.getUnqualifiedLoc();
    if (const auto array = type.getAs<ArrayTypeLoc>()) {
      visitConstant(array.getSizeExpr());
    } else if (type.getAs<PointerTypeLoc>() || type.getAs<LValueReferenceTypeLoc>()) {
      if (pending != Space::None) {
        edits_.replace(tokenAt(type.getLocalSourceRange().getBegin()), "* " + nameOf(pending));
      }
      pending = std::exchange(space, Space::Device);
    } else if (!type.getAs<ParenTypeLoc>()) {
      break;
    }
  }
  const bool hidesPointer = !type.getAs<AutoTypeLoc>() && type.getType()->isPointerType();
  refuseIf((hidesPointer && space != Space::Device) || type.getType()->isReferenceType(),
           type.getBeginLoc(),
           "a typedef hides a reference, or a pointer to other than device memory");
  rewriteType(type);
  return {type, pending};
}

void Rewriter::qualify(TypeLoc type, Space space, bool decays) {
  const auto [base, baseSpace] = qualifyLevels(type, space, decays);
  if (baseSpace == Space::None || workbench_.refusal) return;
  const size_t token = tokenAt(base.getBeginLoc());
  if (qualified_.insert(token).second) edits_.wrap({token, token}, nameOf(baseSpace) + " ");
}

}  // namespace smelt::translate::metal

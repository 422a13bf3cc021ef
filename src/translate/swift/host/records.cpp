// Structs, classes and enums.
#include <clang/AST/DeclFriend.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Support/FormatVariadic.h>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Bytes that hold a struct's fields where C++ has them.
std::string padding(uint64_t bytes, int& number) {
  if (bytes == 0) return "";
  const std::string zeros =
      bytes == 1 ? "0" : "(" + join(std::vector<std::string>(bytes, "0")) + ")";
  return "private let padding" + std::to_string(++number) + "_: " + tupleOf("UInt8", bytes) +
         " = " + zeros + "\n";
}

std::string privacyOf(const Decl& declaration) {
  const auto* record = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
  const auto isNested = [](const Decl* member) {
    return isa<FriendDecl>(member) || (isa<CXXRecordDecl>(member) && !member->isImplicit());
  };
  const bool hidden = record && declaration.getAccess() == AS_private &&
                      isObject(record->getASTContext().getCanonicalTagType(record)) &&
                      llvm::none_of(record->decls(), isNested);
  return hidden && isa<FieldDecl>(declaration) ? "private " : "";
}

}  // namespace

bool hasConstantDefault(const FieldDecl& field) {
  const Expr* initial = field.getInClassInitializer();
  return initial && field.getType()->isScalarType() && !field.getType()->isPointerType() &&
         !initial->isValueDependent() && initial->isEvaluatable(field.getASTContext());
}

std::string Writer::enumerator(const EnumConstantDecl& constant) {
  const std::string number = toString(constant.getInitVal(), 10);
  const QualType type = constant.getType();
  const std::string spelled = module_.spell(type);
  if (!numberOf(type)->isEnumeralType())
    return module_.accessOf(constant) + "let " + module_.require(constant) + ": " + spelled +
           " = " + number + "\n";
  const bool truth = type->getAsEnumDecl()->getIntegerType()->isBooleanType();
  return module_.accessOf(constant) + "static let " + identifier(constant.getName()) + " = " +
         spelled + "(rawValue: " +
         (!truth          ? number
          : number == "0" ? "false"
                          : "true") +
         ")\n";
}

/// A C++ enum may hold any value of its type, so it is not a Swift enum.
std::string Writer::enumeration(const EnumDecl& enumeration) {
  const std::string access = module_.accessOf(enumeration);
  const std::string raw = "rawValue: " + module_.spell(enumeration.getIntegerType());
  std::string lines = access + "var " + raw + "\n\n";
  if (!access.empty()) lines += access + "init(" + raw + ") { self.rawValue = rawValue }\n\n";
  const bool oneLine = sources_.getExpansionLineNumber(enumeration.getBeginLoc()) ==
                       sources_.getExpansionLineNumber(enumeration.getEndLoc());
  for (const EnumConstantDecl* constant : enumeration.enumerators()) {
    lines +=
        oneLine ? enumerator(*constant) : module_.withComments(*constant, enumerator(*constant));
  }
  return braces(access + "struct " + module_.require(enumeration) + ": Equatable", lines);
}

std::string Writer::storedProperty(const FieldDecl& field) {
  const QualType type = field.getType();
  const std::string spelled = module_.spellField(field);
  std::string line = std::string(module_.has(Mark::Pinned, field) ? "@Stored " : "") +
                     module_.accessOf(field) + privacyOf(field) + "var " +
                     module_.fieldName(field) + ": " + spelled;
  if (hasConstantDefault(field)) {
    line += " = " + constantDefault(field);
  } else if (!isObject(type)) {
    line += " = " + (type->isArrayType() ? "[]" : module_.zero(type).text);
  }
  const SourceLocation start = field.getBeginLoc();
  const auto sharesLine = [&](const Decl* other) {
    return other != &field && sources_.getExpansionLineNumber(other->getBeginLoc()) ==
                                  sources_.getExpansionLineNumber(start);
  };
  const bool first =
      llvm::none_of(llvm::make_range(field.getParent()->field_begin(),
                                     llvm::find(field.getParent()->fields(), &field)),
                    sharesLine);
  return first && !sharesLine(field.getParent()) ? module_.withComments(field, line + "\n")
                                                 : line + "\n";
}

std::string Writer::constantDefault(const FieldDecl& field) {
  try {
    return value(field.getInClassInitializer()).text;
  } catch (const Unsupported&) {
    return constant(*field.getInClassInitializer()).text;
  }
}

std::string Writer::storedProperties(const RecordDecl& record) {
  const bool exact = module_.isExact(context_.getCanonicalTagType(&record));
  const ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
  std::string lines;
  uint64_t end = 0;
  int paddings = 0;
  for (const FieldDecl* field : record.fields()) {
    const QualType type = field->getType();
    const uint64_t offset = layout.getFieldOffset(field->getFieldIndex()) / 8;
    const uint64_t natural = llvm::alignTo(end, context_.getTypeAlign(type.getCanonicalType()) / 8);
    if (exact && offset != natural) lines += padding(offset - end, paddings);
    lines += storedProperty(*field);
    end = offset + context_.getTypeSize(type) / 8;
  }
  // Swift would put whatever follows the struct into the padding at its end.
  return exact ? lines + padding(layout.getSize().getQuantity() - end, paddings) : lines;
}

/// What C++ gives a class without its saying so.
std::string Writer::impliedMethods(const RecordDecl& record, bool hasInit) {
  const QualType type = context_.getCanonicalTagType(&record);
  const auto* cxx = dyn_cast<CXXRecordDecl>(&record);
  std::vector<std::string> parameters;
  std::string assignments;
  std::string swaps;
  std::string destruction;
  for (const FieldDecl* field : record.fields()) {
    const std::string name = module_.fieldName(*field);
    parameters.push_back(name + ": " + module_.spellField(*field));
    assignments += llvm::formatv("self.{0} = {0}\n", name);
    swaps += llvm::formatv(isObject(field->getType())
                               ? "self.{0}.swapContents(with: other.{0})\n"
                               : "(self.{0}, other.{0}) = (other.{0}, self.{0})\n",
                           name);
    if (hasUserDestructor(field->getType())) destruction.insert(0, "self." + name + ".destroy()\n");
  }
  std::string lines;
  const std::string access = module_.accessOf(record);
  const bool swiftImplies = !hasInit && !isObject(type);
  // The initialisers that Swift implies are not public.
  const bool publishes = swiftImplies && module_.exports(record);
  if (swiftImplies ? publishes && !parameters.empty() : module_.has(Mark::Listed, record)) {
    lines += "\n" + braces(access + "init(" + join(parameters) + ")", assignments);
  }
  if (publishes || module_.has(Mark::Blank, record)) lines += "\n" + access + "init() {}\n";
  if (module_.has(Mark::Swapped, record)) {
    lines += "\n" + braces("func swapContents(with other: " + module_.spell(type) + ")", swaps);
  }
  if (hasUserDestructor(type)) {
    const CXXDestructorDecl* destructor = cxx->getDestructor();
    if (destructor && destructor->isUserProvided()) destruction.insert(0, "destructor()\n");
    lines += "\n" + braces(access + "func destroy()", destruction);
  }
  return lines;
}

void Writer::prepare(const RecordDecl& record) {
  if (module_.whyOpaque(record)) return;
  storedProperties(record);
  const auto* cxx = dyn_cast<CXXRecordDecl>(&record);
  const CXXDestructorDecl* destructor = cxx ? cxx->getDestructor() : nullptr;
  if (!destructor || !destructor->isUserProvided() ||
      !hasUserDestructor(context_.getCanonicalTagType(cxx)))
    return;
  const FunctionDecl& definition = module_.catalog.definitionOf(*destructor);
  const Reason* reason = module_.whyCxx(definition);
  if (reason || !definition.hasBody()) refuse("has a destructor that stays C++");
  module_.draft.called.insert(module_.catalog.keyOf(definition));
  module_.require(definition);
}

std::string Writer::record(const RecordDecl& record, const std::string& members, bool hasInit) {
  const QualType type = context_.getCanonicalTagType(&record);
  const std::string name = module_.require(record);
  const std::string access = module_.accessOf(record);
  const int64_t alignment = context_.getTypeAlignInChars(type).getQuantity();
  if (const Reason* reason = module_.whyOpaque(record)) {
    const int64_t unit = std::min<int64_t>(alignment, 16);
    const std::string word = unit == 16 ? "SIMD2<UInt64>" : "UInt" + std::to_string(8 * unit);
    const uint64_t count = context_.getTypeSizeInChars(type).getQuantity() / unit;
    module_.draft.fixedArrays.insert(count);
    return "// Only its bytes are here, because it " + reason->what + ".\n" +
           braces(access + "struct " + name,
                  "var bytes: " + fixedArrayName(count) + "<" + word + "> = []\n" + members);
  }
  const std::string lines = storedProperties(record) + members + impliedMethods(record, hasInit);
  if (isObject(type)) return braces(access + "final class " + name, lines);
  const auto isAsAligned = [&](const FieldDecl* field) {
    return context_.getTypeAlignInChars(field->getType().getCanonicalType()).getQuantity() ==
           alignment;
  };
  const bool natural = alignment == 1 || llvm::any_of(record.fields(), isAsAligned);
  return (natural ? "" : "@_alignment(" + std::to_string(alignment) + ")\n") +
         braces(access + "struct " + name, lines);
}

std::string Writer::layoutCheck(const RecordDecl& record) {
  const ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
  std::vector<std::string> offsets;
  for (const FieldDecl* field : record.fields()) {
    if (module_.whyOpaque(record)) break;
    offsets.push_back("\\." + module_.fieldName(*field) + ": " +
                      std::to_string(layout.getFieldOffset(field->getFieldIndex()) / 8));
  }
  return "checkLayout(" + module_.require(record) +
         ".self, size: " + std::to_string(layout.getSize().getQuantity()) + ", alignment: " +
         std::to_string(std::min<int64_t>(layout.getAlignment().getQuantity(), 16)) +
         (offsets.empty() ? "" : ", offsets: [" + join(offsets) + "]") + ")\n";
}

}  // namespace smelt::translate::swift

#include "compiler/frontend/layout_check.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/clang_pass.h"

namespace smelt {
namespace {

struct Difference {
  std::string text;
  clang::SourceLocation place;  ///< In the host pass; may be invalid.
};

/// A field or a base class.
struct Member {
  std::string name;
  clang::QualType type;
  uint64_t bitOffset = 0;
  unsigned bitWidth = 0;  ///< Of a bit-field.
  clang::SourceLocation place;
};

std::string placeOf(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.getFileLoc(declaration.getLocation()).printToString(sources);
}

/// A closure's fields have no names but those of the variables that they capture.
std::string nameOf(const clang::FieldDecl& field, const clang::CXXRecordDecl& record) {
  if (!record.isLambda() || field.getFieldIndex() >= record.capture_size()) {
    return field.getNameAsString();
  }
  const clang::LambdaCapture& capture = *record.getCapture(field.getFieldIndex());
  return capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "this";
}

std::vector<Member> membersOf(const clang::CXXRecordDecl& record) {
  const clang::ASTContext& context = record.getASTContext();
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  std::vector<Member> members;
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    const clang::CXXRecordDecl* type = base.getType()->getAsCXXRecordDecl();
    if (type->isEmpty()) continue;
    const clang::CharUnits offset =
        base.isVirtual() ? layout.getVBaseClassOffset(type) : layout.getBaseClassOffset(type);
    members.push_back({type->getNameAsString(), base.getType(),
                       static_cast<uint64_t>(context.toBits(offset)), 0, base.getBeginLoc()});
  }
  for (const clang::FieldDecl* field : record.fields()) {
    members.push_back({nameOf(*field, record), field->getType(),
                       layout.getFieldOffset(field->getFieldIndex()),
                       field->isBitField() ? field->getBitWidthValue() : 0, field->getLocation()});
  }
  return members;
}

const Member* findByName(const std::vector<Member>& members, const std::string& name) {
  const auto found = std::ranges::find(members, name, &Member::name);
  return name.empty() || found == members.end() ? nullptr : &*found;
}

/// Types of one size and kind hold their values alike; signedness does not change the bits.
enum class Kind : uint8_t { Pointer, Array, Record, Floating, Other };

Kind kindOf(clang::QualType type) {
  if (type->isPointerOrReferenceType()) return Kind::Pointer;
  if (type->isArrayType()) return Kind::Array;
  if (type->isRecordType()) return Kind::Record;
  return type->hasFloatingRepresentation() ? Kind::Floating : Kind::Other;
}

class TypeComparer {
 public:
  TypeComparer(const clang::ASTContext& host, const clang::ASTContext& device)
      : host_(host), device_(device) {}

  std::optional<Difference> compare(clang::QualType host, clang::QualType device) {
    host = host.getCanonicalType();
    device = device.getCanonicalType();
    if (!seen_.emplace(host.getTypePtr(), device.getTypePtr()).second) return {};
    const bool sized = hasSize(host) && hasSize(device);
    const Kind kind = kindOf(host);
    if (kind != kindOf(device)) {
      if (!sized) return {};
      return Difference{quote(host) + " on the host is " + quote(device) + " on the device", {}};
    }
    if (kind == Kind::Pointer) return compare(host->getPointeeType(), device->getPointeeType());
    // The innermost difference explains the most, so a type's own size comes last.
    std::optional<Difference> inner;
    if (kind == Kind::Array) {
      inner = compare(host_.getAsArrayType(host)->getElementType(),
                      device_.getAsArrayType(device)->getElementType());
    } else if (kind == Kind::Record && sized) {
      inner = compareRecords(*host->getAsCXXRecordDecl(), *device->getAsCXXRecordDecl());
    }
    return inner || !sized ? inner : compareSizes(host, device);
  }

 private:
  static bool hasSize(clang::QualType type) {
    return !type->isIncompleteType() && !type->isFunctionType() && type->isConstantSizeType();
  }

  std::string quote(clang::QualType type) const {
    return "'" + type.getUnqualifiedType().getAsString(host_.getPrintingPolicy()) + "'";
  }

  static std::string onEachSide(uint64_t host, uint64_t device, const char* unit) {
    return std::to_string(host) + unit + " on the host and " + std::to_string(device) +
           " on the device";
  }

  std::optional<Difference> compareSizes(clang::QualType hostType,
                                         clang::QualType deviceType) const {
    const clang::TypeInfo host = host_.getTypeInfo(hostType);
    const clang::TypeInfo device = device_.getTypeInfo(deviceType);
    const clang::TagDecl* tag = hostType->getAsTagDecl();
    const clang::SourceLocation place = tag ? tag->getLocation() : clang::SourceLocation();
    if (host.Width != device.Width) {
      return Difference{
          quote(hostType) + " takes " + onEachSide(host.Width / 8, device.Width / 8, " bytes"),
          place};
    }
    if (host.Align == device.Align) return {};
    return Difference{quote(hostType) + " is aligned to " +
                          onEachSide(host.Align / 8, device.Align / 8, " bytes"),
                      place};
  }

  std::optional<Difference> compareRecords(const clang::CXXRecordDecl& host,
                                           const clang::CXXRecordDecl& device) {
    // Closures are named by counting them, so one that a single pass sees shifts the others.
    if (host.isLambda() && placeOf(host) != placeOf(device)) {
      return Difference{"the device takes this lambda for the one at " + placeOf(device),
                        host.getLocation()};
    }
    const std::vector<Member> hostMembers = membersOf(host);
    const std::vector<Member> deviceMembers = membersOf(device);
    // Each side may add views to a union. A struct's members may only be renamed.
    const bool isUnion = host.isUnion() && device.isUnion();
    const bool byPosition =
        !isUnion && !host.isLambda() && hostMembers.size() == deviceMembers.size();
    for (const auto [index, member] : llvm::enumerate(hostMembers)) {
      const Member* other = findByName(deviceMembers, member.name);
      if (byPosition && (other == nullptr || deviceMembers[index].name == member.name)) {
        other = &deviceMembers[index];
      }
      if (other == nullptr) {
        if (isUnion) continue;
        return Difference{"'" + member.name + "' is a member on the host only", member.place};
      }
      if (auto difference = compareMembers(member, *other)) return difference;
    }
    if (isUnion || byPosition) return {};
    for (const Member& member : deviceMembers) {
      if (findByName(hostMembers, member.name) != nullptr) continue;
      return Difference{"'" + member.name + "' is a member on the device only", host.getLocation()};
    }
    return {};
  }

  std::optional<Difference> compareMembers(const Member& host, const Member& device) {
    if (auto difference = compare(host.type, device.type)) {
      if (difference->place.isInvalid()) difference->place = host.place;
      return difference;
    }
    if (host.bitOffset == device.bitOffset && host.bitWidth == device.bitWidth) return {};
    std::string text = "'" + host.name + "' ";
    if (host.bitWidth != device.bitWidth) {
      text += "takes " + onEachSide(host.bitWidth, device.bitWidth, " bits");
    } else if (host.bitWidth != 0) {
      text += "lies at bit " + onEachSide(host.bitOffset, device.bitOffset, "");
    } else {
      text += "lies at byte " + onEachSide(host.bitOffset / 8, device.bitOffset / 8, "");
    }
    return Difference{text, host.place};
  }

  const clang::ASTContext& host_;
  const clang::ASTContext& device_;
  /// Ends the walk of recursive types, and reports each difference once.
  std::set<std::pair<const clang::Type*, const clang::Type*>> seen_;
};

void report(const clang::ValueDecl& about, clang::DiagnosticsEngine::Level level,
            clang::SourceLocation place, const std::string& text) {
  clang::DiagnosticsEngine& engine = about.getASTContext().getDiagnostics();
  engine.Report(place, engine.getCustomDiagID(level, "%0")) << text;
}

void noteInstantiation(const clang::ValueDecl& declaration) {
  const auto* kernel = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (kernel == nullptr || kernel->getPointOfInstantiation().isInvalid()) return;
  report(*kernel, clang::DiagnosticsEngine::Note, kernel->getPointOfInstantiation(),
         "the kernel is instantiated here");
}

/// `owner` is the variable itself, or the kernel whose parameter it is.
void compareValues(TypeComparer& types, const clang::ValueDecl& host,
                   const clang::ValueDecl& device, const clang::ValueDecl& owner) {
  const auto difference = types.compare(host.getType(), device.getType());
  if (!difference) return;
  const std::string what =
      host.getIdentifier() ? "'" + host.getNameAsString() + "'" : "a parameter";
  report(host, clang::DiagnosticsEngine::Error, host.getLocation(),
         "host and device disagree on the layout of " + what + ": " + difference->text);
  if (difference->place.isValid()) {
    report(host, clang::DiagnosticsEngine::Note, difference->place, "declared here");
  }
  noteInstantiation(owner);
}

void compareDeclarations(TypeComparer& types, const clang::ValueDecl& host,
                         const clang::ValueDecl& device) {
  const auto* hostKernel = llvm::dyn_cast<clang::FunctionDecl>(&host);
  const auto* deviceKernel = llvm::dyn_cast<clang::FunctionDecl>(&device);
  if (hostKernel == nullptr || deviceKernel == nullptr) {
    compareValues(types, host, device, host);
  } else if (hostKernel->getNumParams() != deviceKernel->getNumParams()) {
    report(host, clang::DiagnosticsEngine::Error, host.getLocation(),
           "host and device disagree on the number of this kernel's parameters");
  } else {
    for (const auto [one, other] :
         llvm::zip(hostKernel->parameters(), deviceKernel->parameters())) {
      compareValues(types, *one, *other, host);
    }
  }
}

/// The declaration behind a symbol, if the pass defines it.
const clang::ValueDecl* find(ClangPass& pass, llvm::StringRef symbol) {
  const llvm::GlobalValue* value = pass.module().getNamedValue(symbol);
  if (value == nullptr || value->isDeclaration()) return nullptr;
  return llvm::dyn_cast_or_null<clang::ValueDecl>(pass.declarationOf(symbol));
}

/// Whether the device made a kernel of the same text under a name that the host does not use.
bool hasUnregisteredTwin(const clang::ValueDecl& host, ClangPass& device,
                         std::span<const Registration> registrations) {
  return llvm::any_of(device.module(), [&](const llvm::Function& function) {
    if (function.getCallingConv() != llvm::CallingConv::PTX_Kernel) return false;
    if (std::ranges::count(registrations, function.getName(), &Registration::deviceSymbol) != 0) {
      return false;
    }
    const clang::ValueDecl* twin = find(device, function.getName());
    return twin != nullptr && twin->getQualifiedNameAsString() == host.getQualifiedNameAsString();
  });
}

}  // namespace

void checkLayouts(ClangPass& host, ClangPass& device, std::span<const Registration> registrations) {
  std::optional<TypeComparer> types;
  for (const Registration& registration : registrations) {
    const clang::ValueDecl* onHost = find(host, registration.hostSymbol);
    const clang::ValueDecl* onDevice = find(device, registration.deviceSymbol);
    if (onHost == nullptr) continue;
    if (onDevice != nullptr) {
      if (!types) types.emplace(onHost->getASTContext(), onDevice->getASTContext());
      compareDeclarations(*types, *onHost, *onDevice);
    } else if (hasUnregisteredTwin(*onHost, device, registrations)) {
      report(*onHost, clang::DiagnosticsEngine::Error, onHost->getLocation(),
             "host and device disagree on the types of this kernel's parameters or template "
             "arguments; they must not depend on __CUDA_ARCH__");
      noteInstantiation(*onHost);
    } else if (llvm::isa<clang::FunctionDecl>(onHost)) {
      report(*onHost, clang::DiagnosticsEngine::Warning, onHost->getLocation(),
             "this kernel is left out where __CUDA_ARCH__ is 700, so a launch of it will fail");
      noteInstantiation(*onHost);
    }
  }
}

}  // namespace smelt

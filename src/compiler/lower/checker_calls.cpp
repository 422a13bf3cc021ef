#include "compiler/lower/checker_calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Path.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/link_library.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using image::CheckSite;
using image::ObjectKind;

constexpr StringLiteral siteAttribute = "smelt-site";

std::string encode(const CheckerRequest& request) {
  std::string entry(reinterpret_cast<const char*>(&request.site), sizeof request.site);
  entry += request.place + '\0' + request.objectName + '\0';
  entry.resize(alignTo(entry.size(), alignof(CheckSite)));
  return entry;
}

/// Empty unless `value` is a call with a site.
StringRef entryOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  return call != nullptr ? call->getFnAttr(siteAttribute).getValueAsString() : "";
}

Value* asOperand(IRBuilderBase& builder, Value* value) {
  if (value == nullptr) return builder.getInt64(0);
  if (value->getType()->isPointerTy())
    value = builder.CreateAddrSpaceCast(value, builder.getPtrTy());
  return builder.CreateZExt(asInteger(builder, value), builder.getInt64Ty());
}

/// Clang names a file from the nearest folder that it shares with the compiler's own.
std::string fullPath(const DILocation& location) {
  SmallString<128> path = location.getFilename();
  sys::path::make_absolute(location.getDirectory(), path);
  return path.str().str();
}

std::string lineOf(const DILocation& location) {
  const DICompileUnit* unit = location.getScope()->getSubprogram()->getUnit();
  const bool isNear = unit != nullptr && unit->getDirectory() == location.getDirectory();
  return (isNear ? location.getFilename().str() : fullPath(location)) + ":" +
         utostr(location.getLine()) + ":" + utostr(location.getColumn());
}

bool isUsers(const DILocation& location, const DeviceOptions& options) {
  const StringRef toolkit = StringRef(options.deviceLibrary).rsplit("/lib/").first;
  const std::string path = fullPath(location);
  return location.getLine() != 0 && !isLibraryHeader(path) &&
         !path.starts_with((toolkit + "/include/").str());
}

}  // namespace

void CheckerRequest::describeObject(const Value& start) {
  if (const auto* local = dyn_cast<AllocaInst>(&start); local && local->isStaticAlloca()) {
    site.object = ObjectKind::Local;
    site.objectBytes = localBytes(*local);
    objectName = local->getName().split('.').first;
  }
  const auto* variable = dyn_cast<GlobalVariable>(&start);
  if (variable == nullptr) return;
  const bool isShared = variable->getAddressSpace() == static_cast<unsigned>(Space::Shared);
  if (variable->isDeclaration()) {
    if (isShared) site.object = ObjectKind::DynamicShared;
    return;
  }
  site.object = isShared ? ObjectKind::Shared : ObjectKind::Variable;
  site.objectBytes = variable->getDataLayout().getTypeAllocSize(variable->getValueType());
  const std::string name = demangle(variable->getName());
  objectName = name.substr(name.rfind(':') + 1);
}

CallInst* callChecker(IRBuilderBase& builder, const CheckerRequest& request) {
  CallInst* call = callLibrary(
      builder, image::checkerName, builder.getInt64Ty(),
      {builder.getInt32(0), createPrimitive(builder, Primitive::ThreadRank, builder.getInt32Ty()),
       asOperand(builder, request.address), asOperand(builder, request.origin),
       asOperand(builder, request.detail)});
  call->getCalledFunction()->addFnAttr(keptCallAttribute);
  attachSite(*call, request);
  return call;
}

void attachSite(CallInst& call, const CheckerRequest& request) {
  call.addFnAttr(Attribute::get(call.getContext(), siteAttribute, encode(request)));
  call.addFnAttr(Attribute::NoMerge);
  call.setDoesNotThrow();
  call.setOnlyAccessesInaccessibleMemory();
}

std::optional<CheckSite> siteOf(const Value& value) {
  const StringRef entry = entryOf(value);
  if (entry.empty()) return std::nullopt;
  CheckSite site;
  std::memcpy(&site, entry.data(), sizeof site);
  return site;
}

std::string checkedPlace(const Instruction& where, const Context& context) {
  const DILocation* innermost = where.getDebugLoc();
  if (innermost == nullptr) return where.getModule()->getSourceFileName();
  SmallVector<std::string> lines;
  for (const DILocation* each = innermost; each != nullptr; each = each->getInlinedAt()) {
    if (isUsers(*each, context.options)) lines.push_back(lineOf(*each));
  }
  return lines.empty() ? lineOf(*innermost) : join(lines, "\n");
}

const Value* uncheckedPointer(const Value* value) {
  using namespace PatternMatch;
  const Value* answer = nullptr;
  const Value* pointer = nullptr;
  const bool matches =
      match(value, m_Select(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(answer), m_Zero()),
                            m_Value(pointer), m_Value()));
  return matches && siteOf(*answer) ? pointer : value;
}

std::vector<std::byte> tabulateSites(Function& kernel) {
  std::string table = encode({});  // An empty table would mean that the kernel is not checked.
  StringMap<uint32_t> offsets;
  for (CallInst* call : collect<CallInst>(kernel)) {
    const StringRef entry = entryOf(*call);
    if (entry.empty()) continue;
    const auto [known, isNew] = offsets.try_emplace(entry, table.size());
    if (isNew) table += entry;
    call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), known->second));
  }
  const auto* bytes = reinterpret_cast<const std::byte*>(table.data());
  return {bytes, bytes + table.size()};
}

}  // namespace smelt::lower

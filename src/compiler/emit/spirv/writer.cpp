#include "compiler/emit/spirv/writer.h"

#include <cstring>
#include <span>

#include <llvm/ADT/STLExtras.h>

#include "image/image.h"

namespace smelt::spirv {
namespace {

using shader::Scalar;
using spv::Capability;
using spv::Op;

constexpr uint32_t version = 0x00010500;
constexpr size_t maxNameLength = 200;

Words join(Words first, const Words& second) {
  llvm::append_range(first, second);
  return first;
}

Words encodeText(std::string_view text) {
  std::vector<uint32_t> words((text.size() / sizeof(uint32_t)) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return {words.begin(), words.end()};
}

}  // namespace

void write(Words& section, Op op, const Words& operands) {
  section.emplace_back(((operands.size() + 1) << spv::WordCountShift) | static_cast<uint32_t>(op));
  llvm::append_range(section, operands);
}

Writer::Writer(bool isForMoltenVk)
    : isForMoltenVk_(isForMoltenVk),
      capabilities_({Capability::Shader, Capability::PhysicalStorageBufferAddresses}) {
  if (isForMoltenVk) return;
  require(Capability::VulkanMemoryModel);
  require(Capability::VulkanMemoryModelDeviceScope);
  requireFeatures(image::MemoryModel);
}

void Writer::require(Capability capability, const char* extension) {
  capabilities_.insert(capability);
  if (extension != nullptr) extensions_.insert(extension);
}

void Writer::decorate(Id target, spv::Decoration decoration, const Words& operands) {
  write(decorations_, Op::OpDecorate, join({target, decoration}, operands));
}

void Writer::decorateMember(Id record, spv::Decoration decoration, const Words& operands) {
  write(decorations_, Op::OpMemberDecorate, join({record, 0, decoration}, operands));
}

void Writer::name(Id target, std::string_view text) {
  // SPIRV-Cross knows only some of the names that MSL reserves.
  if (!text.empty() && !isForMoltenVk_)
    write(names_, Op::OpName, join({target}, encodeText(text.substr(0, maxNameLength))));
}

Id Writer::type(Op op, const Words& operands) {
  Id& id = types_[join({op}, operands)];
  if (id == 0) id = distinctType(op, operands);
  return id;
}

Id Writer::distinctType(Op op, const Words& operands) {
  const Id id = newId();
  write(globals_, op, join({id}, operands));
  return id;
}

Id Writer::typeOf(shader::Type valueType) {
  if (valueType.lanes > 1)
    return type(Op::OpTypeVector, {typeOf({valueType.scalar}), valueType.lanes});
  if (valueType.isVoid()) return type(Op::OpTypeVoid);
  if (valueType.isBool()) return type(Op::OpTypeBool);
  if (valueType.scalar == Scalar::I8) require(Capability::Int8);
  if (valueType.scalar == Scalar::I16) require(Capability::Int16);
  if (valueType.scalar == Scalar::I64) require(Capability::Int64);
  if (valueType.scalar == Scalar::F64) {
    require(Capability::Float64);
    requireFeatures(image::Float64);
  }
  const uint32_t bits = valueType.bytes() * 8;
  return valueType.isFloat() ? type(Op::OpTypeFloat, {bits}) : type(Op::OpTypeInt, {bits, 0});
}

Id Writer::constant(shader::Type valueType, uint64_t bits) {
  Id& id = constants_[{valueType, bits}];
  if (id != 0) return id;
  if (valueType.isBool()) {
    id = global(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, typeOf(valueType), {});
  } else {
    const bool isWide = valueType.bytes() == sizeof(uint64_t);
    id = global(Op::OpConstant, typeOf(valueType), isWide ? Words{bits, bits >> 32} : Words{bits});
  }
  return id;
}

Id Writer::global(Op op, Id resultType, const Words& operands) {
  const Id id = newId();
  write(globals_, op, join({resultType, id}, operands));
  return id;
}

Id Writer::variable(spv::StorageClass storage, Id pointee) {
  const Id id = global(Op::OpVariable, pointerTo(storage, pointee), {storage});
  interface_.emplace_back(id);
  return id;
}

std::vector<std::byte> Writer::finish(Id entryPoint) const {
  Words words = {spv::MagicNumber, version, 0, nextId_, 0};
  for (const Capability capability : capabilities_) write(words, Op::OpCapability, {capability});
  for (const std::string& extension : extensions_)
    write(words, Op::OpExtension, encodeText(extension));
  write(words, Op::OpExtInstImport, join({glsl_}, encodeText("GLSL.std.450")));
  write(words, Op::OpMemoryModel,
        {spv::AddressingModel::PhysicalStorageBuffer64,
         isForMoltenVk_ ? spv::MemoryModel::GLSL450 : spv::MemoryModel::Vulkan});
  write(words, Op::OpEntryPoint,
        join(join({spv::ExecutionModel::GLCompute, entryPoint}, encodeText("main")), interface_));
  // The WorkgroupSize constant overrides this.
  write(words, Op::OpExecutionMode, {entryPoint, spv::ExecutionMode::LocalSize, 1, 1, 1});
  for (const Words* section : {&names_, &decorations_, &globals_, &functions_})
    llvm::append_range(words, *section);
  const auto bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

}  // namespace smelt::spirv

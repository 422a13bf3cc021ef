#include "runtime/backend/vulkan/row_kernel.h"

#include "runtime/backend/vulkan/spirv_words.h"

namespace smelt::runtime::vulkan {
namespace {

using namespace spv;

constexpr uint32_t spirV15 = 0x10500;

/// Writes:
///   i = the thread's index;  if (i >= units) return;
///   row = i / unitsPerRow;  column = i % unitsPerRow * unitBytes;
///   *(to + row * toPitch + column) = copies ? *(from + row * fromPitch + column) : pattern;
class RowKernelWriter {
 public:
  RowKernelWriter(uint32_t unitBytes, bool copies) : unitBytes_(unitBytes), copies_(copies) {}

  Words write() {
    declareTypes();
    declareInputs();
    writeMain();
    Words words = {MagicNumber, spirV15, 0, nextId_, 0};
    writeHead(words);
    for (const Words* part : {&decorations_, &declarations_, &code_}) {
      words.insert(words.end(), part->begin(), part->end());
    }
    return words;
  }

 private:
  /// In the order of RowArguments.
  enum Field : uint32_t { To, From, ToPitch, FromPitch, UnitsPerRow, Units, Pattern };

  Id type(Op operation, Words operands = {}) {
    operands.insert(operands.begin(), nextId_);
    append(declarations_, operation, operands);
    return nextId_++;
  }

  Id value(Words& section, Op operation, Id resultType, Words operands) {
    operands.insert(operands.begin(), {resultType, nextId_});
    append(section, operation, operands);
    return nextId_++;
  }

  Id compute(Op operation, Id resultType, const Words& operands) {
    return value(code_, operation, resultType, operands);
  }

  Id constant(uint32_t number) { return value(declarations_, OpConstant, word_, {number}); }

  Id variable(StorageClass storage, Id pointee) {
    return value(declarations_, OpVariable, type(OpTypePointer, {storage, pointee}), {storage});
  }

  void declareTypes() {
    word_ = type(OpTypeInt, {32, 0});
    address_ = type(OpTypeInt, {64, 0});
    triple_ = type(OpTypeVector, {word_, 3});
    unit_ = word_;
    if (unitBytes_ == 1) unit_ = type(OpTypeInt, {8, 0});
    if (unitBytes_ == 4 * sizeof(uint32_t)) unit_ = type(OpTypeVector, {word_, 4});
    // A pointer to a structure is the kind that translators to other languages get right.
    const Id box = type(OpTypeStruct, {unit_});
    append(decorations_, OpDecorate, {box, DecorationBlock});
    append(decorations_, OpMemberDecorate, {box, 0, DecorationOffset, 0});
    boxPointer_ = type(OpTypePointer, {StorageClassPhysicalStorageBuffer, box});
    unitPointer_ = type(OpTypePointer, {StorageClassPhysicalStorageBuffer, unit_});
  }

  void declareInputs() {
    block_ = type(OpTypeStruct, {address_, address_, address_, address_, word_, word_, word_});
    append(decorations_, OpDecorate, {block_, DecorationBlock});
    for (uint32_t field = To, offset = 0; field <= Pattern; ++field) {
      append(decorations_, OpMemberDecorate, {block_, field, DecorationOffset, offset});
      offset += field < UnitsPerRow ? sizeof(uint64_t) : sizeof(uint32_t);
    }
    arguments_ = variable(StorageClassPushConstant, block_);
    thread_ = variable(StorageClassInput, triple_);
    append(decorations_, OpDecorate, {thread_, DecorationBuiltIn, BuiltInGlobalInvocationId});
  }

  void writeMain() {
    const Id nothing = type(OpTypeVoid);
    main_ =
        compute(OpFunction, nothing, {FunctionControlMaskNone, type(OpTypeFunction, {nothing})});
    append(code_, OpLabel, {nextId_++});
    fields_ = compute(OpLoad, block_, {arguments_});
    const Id index = compute(OpCompositeExtract, word_, {compute(OpLoad, triple_, {thread_}), 0});
    const Id isInside = compute(OpULessThan, type(OpTypeBool), {index, read(Units)});
    const Id inside = nextId_++;
    const Id end = nextId_++;
    append(code_, OpSelectionMerge, {end, SelectionControlMaskNone});
    append(code_, OpBranchConditional, {isInside, inside, end});
    append(code_, OpLabel, {inside});
    moveUnit(index);
    append(code_, OpBranch, {end});
    append(code_, OpLabel, {end});
    append(code_, OpReturn, {});
    append(code_, OpFunctionEnd, {});
  }

  void moveUnit(Id index) {
    const Id row =
        compute(OpUConvert, address_, {compute(OpUDiv, word_, {index, read(UnitsPerRow)})});
    const Id place = compute(OpUMod, word_, {index, read(UnitsPerRow)});
    const Id column =
        compute(OpUConvert, address_, {compute(OpIMul, word_, {place, constant(unitBytes_)})});
    const auto pointer = [&](Field base, Field pitch) {
      const Id start = compute(OpIMul, address_, {row, read(pitch)});
      const Id offset = compute(OpIAdd, address_, {start, column});
      const Id box =
          compute(OpConvertUToPtr, boxPointer_, {compute(OpIAdd, address_, {read(base), offset})});
      return compute(OpAccessChain, unitPointer_, {box, constant(0)});
    };
    const Id unit = copies_
                        ? compute(OpLoad, unit_,
                                  {pointer(From, FromPitch), MemoryAccessAlignedMask, unitBytes_})
                        : patternUnit();
    append(code_, OpStore, {pointer(To, ToPitch), unit, MemoryAccessAlignedMask, unitBytes_});
  }

  Id patternUnit() {
    const Id word = read(Pattern);
    if (unitBytes_ == 1) return compute(OpUConvert, unit_, {word});
    return unit_ == word_ ? word : compute(OpCompositeConstruct, unit_, {word, word, word, word});
  }

  Id read(Field field) {
    return compute(OpCompositeExtract, field < UnitsPerRow ? address_ : word_, {fields_, field});
  }

  void writeHead(Words& words) const {
    for (const Capability capability :
         {CapabilityShader, CapabilityInt8, CapabilityInt64, CapabilityStorageBuffer8BitAccess,
          CapabilityPhysicalStorageBufferAddresses}) {
      append(words, OpCapability, {capability});
    }
    append(words, OpMemoryModel, {AddressingModelPhysicalStorageBuffer64, MemoryModelGLSL450});
    const Words name = literal("main");
    append(words, OpEntryPoint,
           {ExecutionModelGLCompute, main_, name[0], name[1], arguments_, thread_});
    append(words, OpExecutionMode, {main_, ExecutionModeLocalSize, rowKernelThreads, 1, 1});
  }

  const uint32_t unitBytes_;
  const bool copies_;
  Words decorations_, declarations_, code_;
  Id nextId_ = 1;
  Id word_ = 0, address_ = 0, triple_ = 0, unit_ = 0, boxPointer_ = 0, unitPointer_ = 0, block_ = 0;
  Id arguments_ = 0, thread_ = 0, main_ = 0, fields_ = 0;
};

}  // namespace

image::Kernel rowKernel(uint32_t unitBytes, bool copies) {
  const Words words = RowKernelWriter(unitBytes, copies).write();
  const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
  return {.name = copies ? "memcpy" : "memset",
          .forms = {{.format = image::CodeFormat::SpirV,
                     .inlineArgumentBytes = sizeof(RowArguments),
                     .bytes = {bytes.begin(), bytes.end()}}}};
}

}  // namespace smelt::runtime::vulkan

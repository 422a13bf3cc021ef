#include "compiler/emit/spirv/interface.h"

#include "image/image.h"

namespace smelt::spirv {
namespace {

using shader::Scalar;
using spv::Capability;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

constexpr const char* explicitLayout = "SPV_KHR_workgroup_memory_explicit_layout";

bool mixesSharedTypes(const shader::Function& kernel) {
  std::set<shader::Type> types;
  shader::walkWithCallees(kernel, [&](const shader::Instruction& access) {
    if (access.memory.space == shader::Space::Shared) types.insert(access.accessedType());
  });
  return types.size() > 1;
}

bool ordersMemory(const shader::Instruction& instruction) {
  return instruction.op == shader::Op::Barrier || instruction.op == shader::Op::WarpBarrier ||
         instruction.op == shader::Op::Fence;
}

}  // namespace

Interface::Interface(Writer& writer, const shader::Function& kernel, uint32_t argumentBytes)
    : writer_(writer),
      argumentBytes_(argumentBytes),
      hasSharedViews_(mixesSharedTypes(kernel)),
      sharesDeviceMemory_(shader::anyInstruction(kernel, ordersMemory)) {
  const Id threads = pipelineConstant(image::PipelineConstant::ThreadsPerBlock);
  const Id one = writer_.word(1);
  const Id size = writer_.global(Op::OpSpecConstantComposite, writer_.typeOf({Scalar::I32, 3}),
                                 {threads, one, one});
  writer_.decorate(size, Decoration::BuiltIn, {spv::BuiltIn::WorkgroupSize});
}

Id Interface::pipelineConstant(image::PipelineConstant which) {
  Id& id = pipelineConstants_[which];
  if (id != 0) return id;
  constexpr uint32_t leastSharedBytes = 16;
  id = writer_.global(Op::OpSpecConstant, writer_.wordType(),
                      {which == image::PipelineConstant::SharedBytes ? leastSharedBytes : 1});
  writer_.decorate(id, Decoration::SpecId, {which});
  return id;
}

Id Interface::builtIn(spv::BuiltIn which, shader::Type type) {
  Id& id = builtIns_[which];
  if (id != 0) return id;
  id = writer_.variable(StorageClass::Input, writer_.typeOf(type));
  writer_.decorate(id, Decoration::BuiltIn, {which});
  return id;
}

Id Interface::arguments() {
  if (arguments_ != 0) return arguments_;
  const Id words = laidOutArray({Scalar::I32}, writer_.word(argumentBytes_ / sizeof(uint32_t)));
  arguments_ = writer_.variable(StorageClass::PushConstant, blockOf(words));
  writer_.name(arguments_, "arguments");
  return arguments_;
}

Id Interface::sharedArray(shader::Type element) {
  Id& id = sharedArrays_[element];
  if (id != 0) return id;
  const Id length =
      writer_.global(Op::OpSpecConstantOp, writer_.wordType(),
                     {Op::OpUDiv, pipelineConstant(image::PipelineConstant::SharedBytes),
                      writer_.word(element.bytes())});
  if (!hasSharedViews_) {
    id = writer_.variable(StorageClass::Workgroup,
                          writer_.type(Op::OpTypeArray, {writer_.typeOf(element), length}));
    return id;
  }
  writer_.requireFeatures(image::SharedExplicitLayout);
  writer_.require(Capability::WorkgroupMemoryExplicitLayoutKHR, explicitLayout);
  if (element.scalar == Scalar::I8)
    writer_.require(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR);
  if (element.scalar == Scalar::I16)
    writer_.require(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
  id = writer_.variable(StorageClass::Workgroup, blockOf(laidOutArray(element, length)));
  writer_.decorate(id, Decoration::Aliased);
  return id;
}

Id Interface::devicePointer(shader::Type element, shader::Sharing sharing) {
  Id& id = devicePointers_[{element, sharing}];
  if (id != 0) return id;
  if (element.scalar == Scalar::I8) writer_.require(Capability::StorageBuffer8BitAccess);
  if (element.scalar == Scalar::I16) writer_.require(Capability::StorageBuffer16BitAccess);
  // Apple's compiler takes members of different structures not to alias, but tells elements of
  // arrays apart by their own type alone.
  const Id block = blockOf(writer_.isForMoltenVk() ? laidOutArray(element, writer_.word(1))
                                                   : writer_.typeOf(element));
  if (sharing == shader::Sharing::Invariant) writer_.decorateMember(block, Decoration::NonWritable);
  if (sharing == shader::Sharing::Coherent) writer_.decorateMember(block, Decoration::Coherent);
  id = writer_.pointerTo(StorageClass::PhysicalStorageBuffer, block);
  return id;
}

Id Interface::blockOf(Id member) {
  const Id block = writer_.distinctType(Op::OpTypeStruct, {member});
  writer_.decorate(block, Decoration::Block);
  writer_.decorateMember(block, Decoration::Offset, {0});
  return block;
}

Id Interface::laidOutArray(shader::Type element, Id length) {
  const Id array = writer_.distinctType(Op::OpTypeArray, {writer_.typeOf(element), length});
  writer_.decorate(array, Decoration::ArrayStride, {element.bytes()});
  return array;
}

}  // namespace smelt::spirv

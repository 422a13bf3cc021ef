#include "compiler/shader/move_shared.h"

#include "compiler/shader/editor.h"
#include "image/launch_abi.h"

namespace smelt::shader {
namespace {

using image::LaunchHeader;

const Instruction* slotAddress(Editor& editor) {
  const auto blockIndex = [&](uint64_t axis) {
    return editor.add({.op = Op::WorkgroupIndex, .type = {Scalar::I32}, .immediate = axis});
  };
  const Instruction* slot = blockIndex(2);
  for (const uint64_t axis : {1, 0}) {
    const Instruction* extent =
        editor.argument(Scalar::I32, offsetof(LaunchHeader, gridDim) + (axis * sizeof(uint32_t)));
    slot = editor.apply(Op::Add, {editor.apply(Op::Mul, {slot, extent}), blockIndex(axis)});
  }
  const Instruction* bytes = editor.pipelineConstant(image::PipelineConstant::SharedBytes);
  const Instruction* slots = editor.apply(
      Op::Add, {editor.argument(Scalar::I64, offsetof(LaunchHeader, workspace)),
                editor.constant(Scalar::I64, image::workspaceLocks * sizeof(uint32_t))});
  return editor.apply(Op::Add,
                      {slots, editor.apply(Op::Mul, {editor.widen(slot), editor.widen(bytes)})});
}

}  // namespace

void moveSharedToWorkspace(Function& kernel) {
  const Instruction* slot = prepend(kernel, kernel.body, slotAddress);
  editEach(kernel, [&](Editor& editor, Instruction& access) {
    if (access.memory.space != Space::Shared) return;
    const Instruction* offset = editor.apply(
        Op::Mul, {access.operands[0], editor.constant(Scalar::I32, access.accessedType().bytes())});
    access.operands[0] = editor.apply(Op::Add, {slot, editor.widen(offset)});
    access.memory.space = Space::Global;
  });
}

}  // namespace smelt::shader

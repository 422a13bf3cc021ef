#include "compiler/shader/avoid_lavapipe_scalar_loads.h"

#include "compiler/shader/editor.h"
#include "image/launch_abi.h"

namespace smelt::shader {
namespace {

/// Zero, since a grid has fewer than 2^31 columns. Any other driver folds it away.
const Instruction* varyingZero(Editor& editor) {
  const Instruction* width = editor.argument(Scalar::I32, offsetof(image::LaunchHeader, gridDim));
  const Instruction* isNeeded = editor.pipelineConstant(image::PipelineConstant::IsLavapipe);
  const Instruction* zero = editor.apply(
      Op::And, {editor.apply(Op::LShr, {width, editor.constant(Scalar::I32, 31)}), isNeeded});
  const Instruction* rank = editor.add({.op = Op::ThreadRank, .type = {Scalar::I32}});
  return editor.widen(editor.apply(Op::And, {rank, zero}));
}

bool isGlobalLoad(const Instruction& instruction) {
  return instruction.op == Op::Load && instruction.memory.space == Space::Global;
}

}  // namespace

void avoidLavapipeScalarLoads(Function& function) {
  if (!anyInstruction(function, isGlobalLoad)) return;
  const Instruction* zero = prepend(function, function.body, varyingZero);
  editEach(function, [&](Editor& editor, Instruction& load) {
    if (isGlobalLoad(load)) load.operands[0] = editor.apply(Op::Or, {load.operands[0], zero});
  });
}

}  // namespace smelt::shader

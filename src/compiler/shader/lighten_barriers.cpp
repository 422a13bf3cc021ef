#include "compiler/shader/lighten_barriers.h"

#include "compiler/shader/editor.h"
#include "image/launch_abi.h"

namespace smelt::shader {
namespace {

/// Whether other threads may need the instruction ordered in device memory.
bool communicates(const Instruction& each) {
  if (each.op == Op::Call) return anyInstruction(*each.callee, communicates);
  if (each.op == Op::Fence) return true;
  return shapeOf(each.op) == Shape::Access && each.memory.space == Space::Global &&
         (each.op != Op::Load || each.memory.sharing == Sharing::Volatile);
}

/// Lists the barriers before the first statement that communicates, and returns whether one does.
bool findEarlyBarriers(const Region& region, std::vector<Instruction*>& found) {
  for (Instruction* each : region) {
    const size_t before = found.size();
    if (each->op == Op::Barrier) found.push_back(each);
    const bool ends = communicates(*each) || findEarlyBarriers(each->body, found) ||
                      findEarlyBarriers(each->otherwise, found);
    if (!ends) continue;
    // A loop comes round again, and a barrier in one arm may meet one in the other.
    found.resize(before);
    return true;
  }
  return false;
}

}  // namespace

void lightenBarriers(Function& kernel) {
  std::vector<Instruction*> barriers;
  findEarlyBarriers(kernel.body, barriers);
  if (barriers.empty()) return;
  const Instruction* isNvidia = prepend(kernel, kernel.body, [](Editor& editor) {
    const Instruction* flag = editor.pipelineConstant(image::PipelineConstant::IsNvidia);
    return editor.test(Op::NotEqual, flag, editor.constant(Scalar::I32, 0));
  });
  for (Instruction* barrier : barriers) {
    *barrier = {.op = Op::If,
                .operands = {isNvidia},
                .body = {kernel.create({.op = Op::Barrier, .memory = {.space = Space::Shared}})},
                .otherwise = {kernel.create(*barrier)}};
  }
}

}  // namespace smelt::shader

#include "compiler/shader/apple_workarounds.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "compiler/shader/editor.h"
#include "image/launch_abi.h"

namespace smelt::shader {
namespace {

using Predicate = llvm::function_ref<bool(const Instruction&)>;

bool contains(const Region& region, Predicate predicate) {
  bool found = false;
  walk(region, [&](const Instruction& each) {
    found = found || predicate(each) ||
            (each.callee != nullptr && anyInstruction(*each.callee, predicate));
  });
  return found;
}

bool isGlobalAccess(const Instruction& instruction) {
  return shapeOf(instruction.op) == Shape::Access && instruction.memory.space == Space::Global;
}

bool isOrdinaryLoadOrStore(const Instruction& access) {
  return (access.op == Op::Load || access.op == Op::Store) && isGlobalAccess(access) &&
         access.memory.sharing == Sharing::Ordinary;
}

bool isDeviceFence(const Instruction& instruction) {
  return instruction.op == Op::Fence && instruction.memory.scope == Scope::Device;
}

void makeCoherent(const Region& region) {
  for (Instruction* instruction : region) {
    if (isOrdinaryLoadOrStore(*instruction)) instruction->memory.sharing = Sharing::Coherent;
    makeCoherent(instruction->body);
    makeCoherent(instruction->otherwise);
  }
}

/// True, since no grid is empty; but only at run time.
const Instruction* opaqueTrue(Editor& editor) {
  const Instruction* width = editor.argument(Scalar::I32, offsetof(image::LaunchHeader, gridDim));
  return editor.add({.op = Op::NotEqual,
                     .type = {Scalar::Bool},
                     .operands = {width, editor.constant(Scalar::I32, 0)},
                     .name = "always"});
}

bool isKnownToPipeline(const Instruction* value, unsigned depth = 3) {
  if (value->op == Op::Constant || value->op == Op::PipelineConstant) return true;
  const Shape shape = shapeOf(value->op);
  return depth != 0 && (shape == Shape::IntegerBinary || shape == Shape::IntegerTest) &&
         llvm::all_of(value->operands,
                      [&](const Instruction* each) { return isKnownToPipeline(each, depth - 1); });
}

bool joinsLanes(const Instruction& instruction) {
  return llvm::is_contained({Op::Ballot, Op::WarpOr, Op::Shuffle, Op::WarpBarrier}, instruction.op);
}

}  // namespace

void zeroLocalArrays(Function& function) {
  for (Instruction* array : function.arrays) {
    array->operands = {function.create({.op = Op::Constant, .type = array->type})};
  }
}

void countLoops(Function& function) {
  editEach(function, [&](Editor& before, Instruction& loop) {
    if (loop.op != Op::Loop) return;
    const Instruction* trips = before.add({.op = Op::LoopVariable,
                                           .type = {Scalar::I64},
                                           .operands = {before.constant(Scalar::I64, 0)},
                                           .name = "trips"});
    prepend(function, loop.body, [&](Editor& editor) {
      const Instruction* trip = editor.apply(Op::Read, {trips});
      editor.addIf(editor.test(Op::Equal, trip, editor.constant(Scalar::I64, UINT64_MAX)),
                   {.op = Op::Break});
      const Instruction* next = editor.apply(Op::Add, {trip, editor.constant(Scalar::I64, 1)});
      return editor.add({.op = Op::Assign, .operands = {trips, next}});
    });
  });
}

void buildBallotsWithOr(Function& function) {
  editEach(function, [](Editor& editor, Instruction& ballot) {
    if (ballot.op != Op::Ballot) return;
    const auto word = [&](uint32_t value) { return editor.constant(Scalar::I32, value); };
    const Instruction* rank = editor.add({.op = Op::ThreadRank, .type = {Scalar::I32}});
    const Instruction* bit =
        editor.apply(Op::Shl, {word(1), editor.apply(Op::And, {rank, word(31)})});
    ballot.op = Op::WarpOr;
    ballot.operands = {editor.apply(Op::Select, {ballot.operands[0], bit, word(0)})};
  });
}

void makeLoopAccessesCoherent(Function& function) {
  const auto loads = [](const Instruction& each) {
    return each.op == Op::Load && isGlobalAccess(each) && each.memory.sharing != Sharing::Invariant;
  };
  const auto writes = [](const Instruction& each) {
    return each.op != Op::Load && isGlobalAccess(each);
  };
  walk(function.body, [&](const Instruction& loop) {
    if (loop.op == Op::Loop && contains(loop.body, loads) && contains(loop.body, writes)) {
      makeCoherent(loop.body);
    }
  });
}

void guardBreaks(Function& function) {
  llvm::DenseSet<const Instruction*> exposed;
  walk(function.body, [&](const Instruction& loop) {
    if (loop.op != Op::Loop || !contains(loop.body, joinsLanes)) return;
    walk(loop.body, [&](const Instruction& each) {
      if (each.op == Op::Break) exposed.insert(&each);
    });
  });
  editEach(function, [&](Editor& editor, Instruction& exit) {
    if (!exposed.contains(&exit)) return;
    exit = {.op = Op::If, .operands = {opaqueTrue(editor)}, .body = {function.create(exit)}};
  });
}

void guardSelects(Function& function) {
  const auto isExposed = [](const Instruction& each) {
    return each.op == Op::Select && !isKnownToPipeline(each.operands[0]);
  };
  if (!contains(function.body, isExposed)) return;
  const Instruction* always = prepend(function, function.body, opaqueTrue);
  editEach(function, [&](Editor& editor, Instruction& select) {
    if (isExposed(select)) select.operands[0] = editor.apply(Op::And, {select.operands[0], always});
  });
}

void separateVolatileFromCoherent(Function& function) {
  editEach(function, [](Editor&, Instruction& access) {
    if (!isGlobalAccess(access) || access.memory.sharing != Sharing::Volatile) return;
    const Type type = access.accessedType();
    if (type.lanes != 1 || type.bytes() != sizeof(uint32_t))
      access.memory.sharing = Sharing::Coherent;
  });
}

void repeatFences(Function& function) {
  editEach(function, [&](Editor& editor, Instruction& fence) {
    if (!isDeviceFence(fence)) return;
    editor.add(fence);
    // A lock is always there to be read, and holds 0 or 1.
    const Instruction* lock = editor.add(
        {.op = Op::Load,
         .type = {Scalar::I32},
         .operands = {editor.argument(Scalar::I64, offsetof(image::LaunchHeader, workspace))},
         .memory = {.sharing = Sharing::Volatile}});
    fence = {.op = Op::If,
             .operands = {editor.test(Op::Equal, lock, editor.constant(Scalar::I32, UINT32_MAX))},
             .body = {function.create(fence)}};
  });
}

void makeFencedAccessesCoherent(Module& module) {
  llvm::DenseSet<const Function*> fenced;
  for (const Function& kernel : module.functions) {
    if (!kernel.isKernel || !anyInstruction(kernel, isDeviceFence)) continue;
    fenced.insert(&kernel);
    walkWithCallees(kernel, [&](const Instruction& each) {
      if (each.callee != nullptr) fenced.insert(each.callee);
    });
  }
  for (const Function* function : fenced) makeCoherent(function->body);
}

void applyAppleWorkarounds(Module& module) {
  makeFencedAccessesCoherent(module);
  for (Function& function : module.functions) {
    separateVolatileFromCoherent(function);
    makeLoopAccessesCoherent(function);
    repeatFences(function);
    zeroLocalArrays(function);
    // Before the counter's break, which nothing precedes.
    guardBreaks(function);
    countLoops(function);
    // Before guardSelects, since it makes a select.
    buildBallotsWithOr(function);
    guardSelects(function);
  }
}

}  // namespace smelt::shader

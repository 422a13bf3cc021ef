#include "compiler/lower/layout_shared.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using SharedVariables = SmallSetVector<GlobalVariable*, 8>;

void findSharedVariables(User& user, SharedVariables& found) {
  for (Value* operand : user.operands()) {
    if (auto* variable = dyn_cast<GlobalVariable>(operand)) {
      if (variable->getAddressSpace() == static_cast<unsigned>(Space::Shared))
        found.insert(variable);
    } else if (isa<ConstantExpr, ConstantAggregate>(operand)) {
      findSharedVariables(*cast<User>(operand), found);
    }
  }
}

struct Layout {
  MapVector<GlobalVariable*, uint64_t> offsets;
  uint64_t staticBytes = 0;
  uint64_t dynamicStart = 0;
};

/// Programs cast arrays to vectors, which works under nvcc when the sizes are multiples of theirs.
Align alignmentOf(const GlobalVariable* variable) {
  const DataLayout& layout = variable->getDataLayout();
  const uint64_t size = layout.getTypeAllocSize(variable->getValueType());
  return std::max(variable->getPointerAlignment(layout), commonAlignment(Align(16), size));
}

Layout computeLayout(Function& kernel) {
  // Largest alignment first, which leaves no gaps.
  std::multimap<Align, GlobalVariable*, std::greater<>> byAlignment;
  for (GlobalVariable* variable : sharedVariables(kernel))
    byAlignment.emplace(alignmentOf(variable), variable);
  const auto variables = make_second_range(byAlignment);

  Layout layout;
  Align dynamicAlignment(16);
  for (GlobalVariable* variable : variables) {
    if (variable->isDeclaration()) {
      dynamicAlignment = std::max(dynamicAlignment, alignmentOf(variable));
      continue;
    }
    const uint64_t offset = alignTo(layout.staticBytes, alignmentOf(variable));
    layout.offsets[variable] = offset;
    layout.staticBytes = offset + kernel.getDataLayout().getTypeAllocSize(variable->getValueType());
  }
  layout.dynamicStart = alignTo(layout.staticBytes, dynamicAlignment);
  for (GlobalVariable* variable : variables) layout.offsets.insert({variable, layout.dynamicStart});
  return layout;
}

}  // namespace

SmallVector<GlobalVariable*> sharedVariables(Function& kernel) {
  SharedVariables used;
  for (Instruction& instruction : instructions(kernel)) findSharedVariables(instruction, used);
  used.remove(sharedMemory(*kernel.getParent()));
  return used.takeVector();
}

uint64_t staticSharedBytes(Function& kernel) { return computeLayout(kernel).staticBytes; }

void layoutShared(Function& function, Context& context) {
  if (!isKernel(function)) return;
  const Layout layout = computeLayout(function);
  KernelFacts& facts = context.factsOf(function);
  facts.code.fixedSharedBytes = layout.dynamicStart;
  facts.kernel.ignoresDynamicShared = none_of(
      layout.offsets.keys(), [](const GlobalVariable* each) { return each->isDeclaration(); });

  GlobalVariable* memory = sharedMemory(*function.getParent());
  IRBuilder<> builder(function.getContext());
  for (const auto& [variable, offset] : layout.offsets) {
    convertUsersOfConstantsToInstructions({variable}, &function);
    variable->replaceUsesWithIf(builder.CreatePtrAdd(memory, builder.getInt64(offset)),
                                [&](const Use& use) {
                                  const auto* user = dyn_cast<Instruction>(use.getUser());
                                  return user != nullptr && user->getFunction() == &function;
                                });
  }
}

}  // namespace smelt::lower

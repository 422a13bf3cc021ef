#include "compiler/lower/remove_recursion.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

#include "compiler/lower/call_stack.h"
#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

SmallVector<SmallVector<Function*>> findRecursiveSets(Module& module) {
  CallGraph graph(module);
  SmallVector<SmallVector<Function*>> sets;
  for (auto set = scc_begin(&graph); !set.isAtEnd(); ++set) {
    if (set.hasCycle())
      sets.push_back(
          map_to_vector(*set, [](const CallGraphNode* node) { return node->getFunction(); }));
  }
  return sets;
}

bool isCalledFromOutside(const Function& function, ArrayRef<Function*> set) {
  return any_of(function.users(), [&](const User* call) {
    return !is_contained(set, cast<Instruction>(call)->getFunction());
  });
}

}  // namespace

void keepRecursiveCalls(Module& module, Context& context) {
  for (const auto& set : findRecursiveSets(module)) {
    for (Function* function : set) function->removeFnAttr(Attribute::AlwaysInline);
  }
}

void removeRecursion(Module& module, Context& context) {
  for (const auto& set : findRecursiveSets(module)) {
    SmallVector<std::pair<Function*, Function*>> replacements;
    for (Function* function : set) {
      if (isCalledFromOutside(*function, set)) {
        replacements.emplace_back(function,
                                  runOnCallStack(*function, set, context.options.stackBytes));
      }
    }
    for (Function* function : set) function->dropAllReferences();
    for (const auto& [function, replacement] : replacements)
      function->replaceAllUsesWith(replacement);
    for (Function* function : set) function->eraseFromParent();
  }
}

}  // namespace smelt::lower

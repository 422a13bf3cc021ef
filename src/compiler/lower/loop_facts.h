// LLVM's analyses of a function's loops, for passes that run outside a pass manager.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace smelt::lower {

struct LoopFacts {
  explicit LoopFacts(llvm::Function& function)
      : dominators(function),
        loops(dominators),
        knownFunctions(function.getParent()->getTargetTriple()),
        library(knownFunctions),
        assumptions(function),
        evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl knownFunctions;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

}  // namespace smelt::lower

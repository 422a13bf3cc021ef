// Runs LLVM's own passes.
#pragma once

#include <memory>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>

namespace smelt {

/// Registers LLVM's targets, the first time that it is called.
void initialiseTargets();

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createTargetMachine(const llvm::Triple& triple,
                                                                         llvm::StringRef cpu);

/// Runs `pipeline`, written as for `opt -passes`, with the cost model of `machine`.
llvm::Error runLlvmPasses(llvm::Module& module, llvm::TargetMachine& machine,
                          llvm::StringRef pipeline);

/// An error names `producer` as the part of Smelt that wrote invalid IR.
llvm::Error verify(const llvm::Module& module, llvm::StringRef producer);

}  // namespace smelt

// Emits a structured function so that it runs several threads at once, under a mask.
#pragma once

#include <map>

#include <llvm/IR/Module.h>

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

/// What all the functions of one output module share.
struct Output {
  llvm::Module& module;
  Processor processor;
  std::map<std::pair<const shader::Function*, unsigned>, llvm::Function*> helpers;  ///< By width.

  llvm::Function* createFunction(const llvm::Twine& name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Type*> parameters);
};

/// Emits the function that runs one group of a block's threads: (worker, rank of its first thread,
/// blockIdx.x, .y, .z). For a kernel with barriers this is a coroutine, which stops at each, and
/// returns its handle.
llvm::Function* emitThreadGroup(Output& output, const shader::Function& kernel, unsigned width);

}  // namespace smelt::cpu

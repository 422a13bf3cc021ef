// What all the functions of one module of CPU code share.
#pragma once

#include <map>

#include <llvm/IR/Module.h>

#include "compiler/shader/ir.h"

namespace smelt::cpu {

inline constexpr unsigned warpSize = 32;

/// What the emitted code takes from the processor.
struct Processor {
  std::string name;
  unsigned width = 0;  ///< The lanes of a kernel that has no warp operation.
  bool hasGather = false;
  bool hasScatter = false;
};

struct Output {
  llvm::Module& module;
  Processor processor;
  std::map<std::pair<const shader::Function*, unsigned>, llvm::Function*> helpers;  ///< By width.

  llvm::Function* createFunction(const llvm::Twine& name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Type*> parameters) {
    llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                               llvm::GlobalValue::InternalLinkage, name, module);
    function->setDoesNotThrow();
    function->addFnAttr("target-cpu", processor.name);
    // Without this feature LLVM gathers lane by lane, with a branch for each.
    function->addFnAttr("target-features", processor.hasGather ? "+fast-gather" : "");
    function->addFnAttr("min-legal-vector-width", "512");
    function->addFnAttr("no-builtins");
    // An access may have its whole address in the index, and a base that turns out to be null.
    function->addFnAttr(llvm::Attribute::NullPointerIsValid);
    // A frame that is too large must meet the stack's guard page, not jump over it.
    function->addFnAttr("probe-stack", "inline-asm");
    return function;
  }
};

}  // namespace smelt::cpu

// What every lowering pass is given.
#pragma once

#include <functional>
#include <map>
#include <string>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include "compiler/device_compiler.h"
#include "compiler/lower/target.h"
#include "image/image.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace smelt::lower {

/// The GPU whose costs guide the optimiser.
inline constexpr const char* modelProcessor = "sm_70";

/// What the passes have found out about one kernel.
struct KernelFacts {
  image::Kernel kernel;
  image::Code code;  ///< The form for the current target.
};

struct Context {
  DeviceOptions options;
  /// NVPTX, for its cost model: it knows which transformations suit a GPU.
  llvm::TargetMachine* machine = nullptr;
  Target target;
  image::Globals globals;
  std::map<std::string, KernelFacts> kernels;
  std::vector<std::string> warnings;  ///< For DeviceProgram::warnings.
  /// If set, sees the module and the name of the pass that has just run.
  std::function<llvm::Error(llvm::StringRef, llvm::Module&)> afterEachPass;

  KernelFacts& factsOf(const llvm::Function& kernel) { return kernels[kernel.getName().str()]; }
};

inline bool isKernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel && !function.isDeclaration();
}

}  // namespace smelt::lower

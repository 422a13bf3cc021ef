// What every lowering pass is given.
#pragma once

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

  KernelFacts& factsOf(const llvm::Function& kernel) { return kernels[kernel.getName().str()]; }
};

inline bool isKernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel && !function.isDeclaration();
}

}  // namespace smelt::lower

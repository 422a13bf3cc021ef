#pragma once

#include <memory>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include "compiler/device_compiler.h"
#include "compiler/shader/ir.h"

namespace smelt::cpu {

struct Program {
  std::unique_ptr<llvm::Module> module;  ///< As DeviceProgram::cpuCode.
  uint32_t features = 0;                 ///< The image::Feature bits that a processor must have.
};

/// The table lists the kernels in the order of `source`.
llvm::Expected<Program> emit(const shader::Module& source, llvm::LLVMContext& context,
                             const DeviceOptions& options);

}  // namespace smelt::cpu

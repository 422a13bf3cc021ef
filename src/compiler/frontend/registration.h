// The code with which Clang's host module announces its kernels and variables to the runtime.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <llvm/Support/Error.h>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace smelt {

/// A kernel or a device variable, by its symbol on each side.
struct Registration {
  std::string hostSymbol;
  std::string deviceSymbol;
};

/// Empty if the file has no kernel and no device variable. `host` must be unoptimised.
std::vector<Registration> findRegistrations(const llvm::Module& host);

/// Fills the image::ModuleRecord of the unoptimised `host`, leaving the kernel table undefined.
void embedImage(llvm::Module& host, std::span<const std::byte> image);

/// Has that record turn the runtime's checker on.
void markChecked(llvm::Module& host);

llvm::Expected<std::unique_ptr<llvm::Module>> copyInto(llvm::LLVMContext& context,
                                                       const llvm::Module& module);

/// Defines that table. `cpuCode` may belong to another context.
llvm::Error linkCpuCode(llvm::Module& host, llvm::Module& cpuCode);

}  // namespace smelt

// From Clang's device IR to everything that the runtime needs to run it.
#pragma once

#include <memory>
#include <string>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/TargetParser/Triple.h>

#include "image/image.h"

namespace smelt {

inline constexpr uint32_t defaultStackBytes = 4096;

/// How a GPU that has no double computes with one. In memory it is always binary64.
enum class Fp64Mode : uint8_t {
  Exact,  ///< IEEE 754, in integer arithmetic.
  Fast,   ///< A pair of floats.
  Float,
};

struct DeviceOptions {
  std::string deviceLibrary;  ///< The path of device.bc.
  llvm::Triple hostTriple;
  /// The processor for the CPU backend's code, as LLVM names it; empty for the default.
  std::string cpu;
  bool fuseMultiplyAdd = true;              ///< nvcc's -fmad
  bool preciseDivide = true;                ///< nvcc's -prec-div
  bool preciseSqrt = true;                  ///< nvcc's -prec-sqrt
  uint32_t stackBytes = defaultStackBytes;  ///< For each thread's recursive calls.
  Fp64Mode fp64 = Fp64Mode::Exact;
  bool metalOnly = false;  ///< Leaves out the forms for Vulkan, and the CPU's code.
  bool checks = false;     ///< --check: only the CPU's code, which reports to the checker.
};

struct DeviceProgram {
  image::Image image;
  /// Optimised IR for the host triple, in the input's context. All else in it is internal.
  std::unique_ptr<llvm::Module> cpuCode;
  std::vector<std::string> warnings;  ///< Each as "file:line:column: warning: message".
};

/// Compiles `module`, which is Clang's nvptx64 output at -O3 with line tables and no LLVM pass run.
/// Consumes the module's contents. What the user must change is reported as SourceError.
llvm::Expected<DeviceProgram> compileDevice(llvm::Module& module, const DeviceOptions& options);

}  // namespace smelt

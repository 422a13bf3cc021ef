#include "compiler/emit/cpu/emit.h"

#include <llvm/MC/MCSubtargetInfo.h>

#include "compiler/emit/cpu/kernel.h"
#include "compiler/llvm_passes.h"
#include "image/module_file.h"

namespace smelt::cpu {
namespace {

using namespace llvm;

/// Each thread's code is optimised already. What is left is to tidy the masks, and to hoist what
/// all groups of threads share.
constexpr const char* passes =
    "always-inline,globaldce,"
    "function(simplifycfg,early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg),"
    "globaldce";

std::string processorName(const DeviceOptions& options) {
  if (!options.cpu.empty()) return options.cpu;
  if (options.hostTriple.isX86()) return "x86-64-v3";
  return options.hostTriple.isOSDarwin() ? "apple-m1" : "generic";
}

uint32_t featuresOf(const TargetMachine& machine) {
  if (!machine.getTargetTriple().isX86()) return 0;
  const MCSubtargetInfo& processor = *machine.getMCSubtargetInfo();
  if (processor.checkFeatures("+avx512f")) return image::X86V4;
  if (processor.checkFeatures("+avx2")) return image::X86V3;
  return processor.checkFeatures("+sse4.2") ? uint32_t{image::X86V2} : 0;
}

Processor describe(std::string name, uint32_t features) {
  return {.name = std::move(name),
          .width = features == image::X86V4 ? 16U : 8U,
          .hasGather = features == image::X86V3 || features == image::X86V4,
          .hasScatter = features == image::X86V4};
}

}  // namespace

Expected<Program> emit(const shader::Module& source, LLVMContext& context,
                       const DeviceOptions& options) {
  const std::string name = processorName(options);
  auto machine = createTargetMachine(options.hostTriple, name);
  if (!machine) return machine.takeError();
  Program program = {.module = std::make_unique<Module>("kernels", context),
                     .features = featuresOf(**machine)};
  Module& module = *program.module;
  module.setTargetTriple(options.hostTriple);
  module.setDataLayout((*machine)->createDataLayout());

  Output output = {.module = module, .processor = describe(name, program.features)};
  SmallVector<Constant*> kernels;
  for (const shader::Function& function : source.functions) {
    if (function.isKernel) kernels.push_back(emitKernel(output, function));
  }
  auto* type = ArrayType::get(PointerType::getUnqual(context), kernels.size());
  GlobalVariable* table = module.getOrInsertGlobal(image::cpuKernelTableName, type);
  table->setInitializer(ConstantArray::get(type, kernels));
  table->setConstant(true);

  if (Error error = verify(module, "the CPU emitter")) return error;
  if (Error error = runLlvmPasses(module, **machine, passes)) return error;
  return program;
}

}  // namespace smelt::cpu

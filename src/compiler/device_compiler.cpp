#include "compiler/device_compiler.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/emit/cpu/emit.h"
#include "compiler/gpu_forms.h"
#include "compiler/llvm_passes.h"
#include "compiler/lower/pipeline.h"

namespace smelt {
namespace {

llvm::Error addCpuForms(const llvm::Module& module, lower::Context context,
                        DeviceProgram& program) {
  context.target = lower::cpuTarget;
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  if (llvm::Error error = lower::lowerForTarget(*copy, context)) return error;
  auto shaders = buildShaders(*copy, context.target);
  if (!shaders) return shaders.takeError();
  auto emitted = cpu::emit(*shaders, module.getContext(), context.options);
  if (!emitted) return emitted.takeError();
  program.cpuCode = std::move(emitted->module);
  for (const shader::Function& function : shaders->functions) {
    if (!function.isKernel) continue;
    auto& [kernel, code] = context.kernels.at(function.name);
    code.features = emitted->features;
    code.readsArgumentsFromMemory = true;
    kernel.forms.push_back(code);
    program.image.kernels.push_back(kernel);
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<DeviceProgram> compileDevice(llvm::Module& module, const DeviceOptions& options) {
  auto machine = createTargetMachine(module.getTargetTriple(), lower::modelProcessor);
  if (!machine) return machine.takeError();
  lower::Context context = {.options = options, .machine = machine->get()};
  if (llvm::Error error = lower::lowerForAllTargets(module, context)) return error;

  DeviceProgram program;
  program.image.globals = std::exchange(context.globals, {});
  program.warnings = std::exchange(context.warnings, {});
  if (options.metalOnly) {
    for (const auto& [name, facts] : context.kernels) program.image.kernels.push_back(facts.kernel);
  } else if (llvm::Error error = addCpuForms(module, context, program)) {
    return error;
  }
  if (options.checks) return program;
  if (llvm::Error error = addGpuForms(module, context, program.image)) return error;
  return program;
}

}  // namespace smelt

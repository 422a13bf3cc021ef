#include "compiler/device_compiler.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/emit/cpu/emit.h"
#include "compiler/emit/spirv/emit.h"
#include "compiler/llvm_passes.h"
#include "compiler/lower/pipeline.h"
#include "compiler/shader/build.h"

namespace smelt {
namespace {

/// The kernels as lowered for one target.
struct Form {
  lower::Context context;
  shader::Module shaders;
};

llvm::Expected<Form> lowerCopy(const llvm::Module& module, lower::Context context,
                               const lower::Target& target) {
  context.target = target;
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  if (llvm::Error error = lower::lowerForTarget(*copy, context)) return error;
  auto shaders = shader::build(*copy);
  if (!shaders) return shaders.takeError();
  return Form{.context = std::move(context), .shaders = std::move(*shaders)};
}

llvm::Error addCpuForms(const llvm::Module& module, const lower::Context& context,
                        DeviceProgram& program) {
  auto form = lowerCopy(module, context, lower::cpuTarget);
  if (!form) return form.takeError();
  auto emitted = cpu::emit(form->shaders, module.getContext(), context.options);
  if (!emitted) return emitted.takeError();
  program.cpuCode = std::move(emitted->module);
  for (const shader::Function& function : form->shaders.functions) {
    if (!function.isKernel) continue;
    auto& [kernel, code] = form->context.kernels.at(function.name);
    code.features = emitted->features;
    code.readsArgumentsFromMemory = true;
    kernel.forms.push_back(code);
    program.image.kernels.push_back(kernel);
  }
  return llvm::Error::success();
}

llvm::Error addVulkanForms(const llvm::Module& module, const lower::Context& context,
                           const lower::Target& target, image::Image& image) {
  auto form = lowerCopy(module, context, target);
  if (!form) return form.takeError();
  auto kernel = image.kernels.begin();
  for (const shader::Function& function : form->shaders.functions) {
    if (!function.isKernel) continue;
    image::Code& code = form->context.kernels.at(function.name).code;
    spirv::emit(function, target, code);
    if (!llvm::is_contained(kernel->forms, code)) kernel->forms.push_back(std::move(code));
    ++kernel;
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
  if (llvm::Error error = addCpuForms(module, context, program)) return error;
  for (const lower::Target& target : {lower::nativeVulkanTarget, lower::moltenVkTarget,
 lower::portableVulkanTarget, lower::minimalVulkanTarget}) {
    if (llvm::Error error = addVulkanForms(module, context, target, program.image)) return error;
  }
  return program;
}

}  // namespace smelt

#include "compiler/gpu_forms.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/emit/msl/emit.h"
#include "compiler/emit/spirv/emit.h"
#include "compiler/lower/pipeline.h"
#include "compiler/shader/apple_workarounds.h"
#include "compiler/shader/arguments.h"
#include "compiler/shader/build.h"
#include "compiler/shader/move_shared.h"
#include "compiler/shader/validate.h"

namespace smelt {
namespace {

using Kernels = llvm::StringMap<image::Kernel*>;

/// Whether some launch could need more shared memory than a GPU has.
bool mayOutgrowChip(const image::Kernel& kernel, const image::Code& code) {
  constexpr uint32_t leastOnChip = 32 * 1024;
  constexpr uint32_t mostThreads = 1024;
  return !kernel.ignoresDynamicShared ||
         code.fixedSharedBytes + (mostThreads * code.sharedBytesPerThread) > leastOnChip;
}

bool needsDoubles(const image::Kernel& kernel) {
  constexpr uint32_t wide = image::Float64 | image::GlobalInt64Atomics | image::SharedInt64Atomics;
  return llvm::any_of(kernel.forms,
                      [](const image::Code& code) { return (code.features & wide) != 0; });
}

void keepOnly(llvm::Module& module, const Kernels& kernels) {
  for (llvm::Function& function : module) {
    if (lower::isKernel(function) && !kernels.contains(function.getName())) function.deleteBody();
  }
}

llvm::Error emitForms(llvm::Module& module, const lower::Context& context, const Kernels& kernels,
                      SharedPlace place) {
  keepOnly(module, kernels);
  auto shaders = buildShaders(module, context.target, place);
  if (!shaders) return shaders.takeError();
  for (const shader::Function& function : shaders->functions) {
    if (!function.isKernel) continue;
    image::Code code = context.kernels.at(function.name).code;
    code.sharedInWorkspace = place == SharedPlace::Workspace;
    emitShader(function, context.target, code);
    std::vector<image::Code>& forms = kernels.at(function.name)->forms;
    if (!llvm::is_contained(forms, code)) forms.push_back(std::move(code));
  }
  return llvm::Error::success();
}

llvm::Error addForms(const llvm::Module& module, lower::Context context,
                     const lower::Target& target, const Kernels& kernels) {
  if (kernels.empty()) return llvm::Error::success();
  context.target = target;
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  keepOnly(*copy, kernels);
  if (llvm::Error error = lower::lowerForTarget(*copy, context)) return error;
  if (llvm::Error error = emitForms(*copy, context, kernels, SharedPlace::OnChip)) return error;

  Kernels large;
  for (const auto& [name, kernel] : kernels) {
    if (mayOutgrowChip(*kernel, context.kernels.at(kernel->name).code)) large[name] = kernel;
  }
  return emitForms(*copy, context, large, SharedPlace::Workspace);
}

}  // namespace

llvm::Expected<shader::Module> buildShaders(llvm::Module& module, const lower::Target& target,
                                            SharedPlace place) {
  auto shaders = shader::build(module);
  if (!shaders) return shaders;
  for (shader::Function& function : shaders->functions) {
    if (function.isKernel && place == SharedPlace::Workspace) moveSharedToWorkspace(function);
  }
  if (target.includesApple) applyAppleWorkarounds(*shaders);
  for (const shader::Function& function : shaders->functions) {
    if (llvm::Error error = validate(function)) return error;
  }
  return shaders;
}

void emitShader(const shader::Function& kernel, const lower::Target& target, image::Code& code) {
  shader::describeArguments(kernel, code);
  if (target.includesApple && !target.includesMoltenVk) {
    msl::emit(kernel, code);
  } else {
    spirv::emit(kernel, target, code);
  }
}

llvm::Error addGpuForms(const llvm::Module& module, const lower::Context& context,
                        image::Image& image) {
  Kernels all;
  for (image::Kernel& kernel : image.kernels) all[kernel.name] = &kernel;
  for (const lower::Target& target : {lower::nativeVulkanTarget, lower::moltenVkTarget,
                                      lower::portableVulkanTarget, lower::metalTarget}) {
    if (llvm::Error error = addForms(module, context, target, all)) return error;
  }
  Kernels wide;
  for (image::Kernel& kernel : image.kernels) {
    if (needsDoubles(kernel)) wide[kernel.name] = &kernel;
  }
  if (llvm::Error error = addForms(module, context, lower::minimalVulkanTarget, wide)) return error;

  for (image::Kernel& kernel : image.kernels) {
    std::ranges::stable_partition(kernel.forms,
                                  [](const image::Code& code) { return !code.sharedInWorkspace; });
  }
  return llvm::Error::success();
}

}  // namespace smelt

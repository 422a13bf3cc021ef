#include "compiler/gpu_forms.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/emit/msl/emit.h"
#include "compiler/emit/spirv/emit.h"
#include "compiler/lower/pipeline.h"
#include "compiler/shader/apple_workarounds.h"
#include "compiler/shader/arguments.h"
#include "compiler/shader/avoid_lavapipe_scalar_loads.h"
#include "compiler/shader/build.h"
#include "compiler/shader/delay_shared_stores.h"
#include "compiler/shader/lighten_barriers.h"
#include "compiler/shader/move_shared.h"
#include "compiler/shader/relate_shuffles.h"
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

/// Any form that keeps shared memory on the chip is better than any that does not.
void insertForm(std::vector<image::Code>& forms, image::Code code) {
  if (llvm::is_contained(forms, code)) return;
  const auto isWorse = [&](const image::Code& other) {
    return other.sharedInWorkspace && !code.sharedInWorkspace;
  };
  const auto place = llvm::find_if(forms, isWorse);
  forms.insert(place, std::move(code));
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
    insertForm(kernels.at(function.name)->forms, std::move(code));
  }
  return llvm::Error::success();
}

void adoptFacts(image::Kernel& kernel, image::Kernel facts) {
  facts.forms = std::move(kernel.forms);
  kernel = std::move(facts);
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
    // Without the CPU's form, no earlier target has completed the kernel's description.
    if (context.options.metalOnly) adoptFacts(*kernel, context.kernels.at(kernel->name).kernel);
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
    if (target.hasRelativeShuffles) relateShuffles(function);
    if (target.includesNvidia) delaySharedStores(function);
    if (target.includesNvidia && function.isKernel) lightenBarriers(function);
    // It runs the native form too, where that needs nothing that it lacks.
    if (!target.isCpu && !target.includesApple) avoidLavapipeScalarLoads(function);
  }
  if (target.includesApple) applyAppleWorkarounds(*shaders);
  for (const shader::Function& function : shaders->functions) {
    if (llvm::Error error = validate(function)) return error;
  }
  return shaders;
}

void emitShader(const shader::Function& kernel, const lower::Target& target, image::Code& code) {
  shader::describeArguments(kernel, code);
  if (target.isMetal()) {
    msl::emit(kernel, code);
  } else {
    spirv::emit(kernel, target, code);
  }
}

llvm::Error addGpuForms(const llvm::Module& module, const lower::Context& context,
                        image::Image& image) {
  Kernels all;
  for (image::Kernel& kernel : image.kernels) all[kernel.name] = &kernel;
  if (context.options.metalOnly) return addForms(module, context, lower::metalTarget, all);
  if (llvm::Error error = addForms(module, context, lower::nativeVulkanTarget, all)) return error;

  Kernels wide;
  Kernels narrow;
  for (image::Kernel& kernel : image.kernels)
    (needsDoubles(kernel) ? wide : narrow)[kernel.name] = &kernel;
  // The hardware's doubles are worth more than its warps.
  const std::pair<lower::Target, const Kernels&> others[] = {{lower::portableVulkanTarget, wide},
                                                             {lower::moltenVkTarget, all},
                                                             {lower::portableVulkanTarget, narrow},
                                                             {lower::minimalVulkanTarget, wide},
                                                             {lower::metalTarget, all}};
  for (const auto& [target, kernels] : others) {
    if (llvm::Error error = addForms(module, context, target, kernels)) return error;
  }
  return llvm::Error::success();
}

}  // namespace smelt

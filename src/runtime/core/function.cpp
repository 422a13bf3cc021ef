#include "runtime/core/function.h"

#include <algorithm>
#include <bit>

#include "runtime/core/properties.h"
#include "runtime/core/workspace.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"
#include "runtime/support/features.h"

namespace smelt::runtime {
namespace {

/// After this many sizes of shared memory for one block size, further ones are rounded up.
constexpr long exactVariants = 4;

uint64_t sharedBytesOf(const image::Code& code, uint32_t threads, uint64_t dynamicBytes) {
  const uint64_t bytes =
      code.fixedSharedBytes + dynamicBytes + uint64_t{threads} * code.sharedBytesPerThread;
  return roundUp(std::max<uint64_t>(bytes, 1), 16);
}

bool isRunnable(const image::Code& code, const DeviceInfo& info) {
  return code.format == info.format && (code.features & ~info.features) == 0;
}

/// The most shared memory that a form can have, a multiple of 16.
uint32_t sharedLimitOf(const image::Code& code, const DeviceInfo& info) {
  return code.sharedInWorkspace ? Workspace::maxSlotsBytes : info.maxSharedBytes / 16 * 16;
}

}  // namespace

Function::Function(Device& device, const DeviceInfo& info,
                   std::shared_ptr<const image::Kernel> kernel, image::CpuKernel cpuKernel,
                   uint64_t globals)
    : device_(device),
      info_(info),
      kernel_(std::move(kernel)),
      cpuKernel_(cpuKernel),
      globals_(globals),
      maxDynamicSharedBytes_(cudaSharedBytes -
                             std::min(cudaSharedBytes, kernel_->staticSharedBytes)) {}

uint32_t Function::maxThreadsPerBlock() const {
  const uint32_t bound = kernel_->maxThreadsPerBlock;
  return bound == 0 ? info_.maxThreadsPerBlock : std::min(bound, info_.maxThreadsPerBlock);
}

cudaFuncAttributes Function::attributes() const {
  return {.sharedSizeBytes = kernel_->staticSharedBytes,
          .localSizeBytes = kernel_->localBytes,
          .maxThreadsPerBlock = static_cast<int>(maxThreadsPerBlock()),
          .numRegs = nominalRegistersPerThread,
          .ptxVersion = capabilityMajor * 10,
          .binaryVersion = capabilityMajor * 10,
          .maxDynamicSharedSizeBytes = static_cast<int>(maxDynamicSharedBytes()),
          .preferredShmemCarveout = preferredCarveout_};
}

void Function::setAttribute(cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    preferredCarveout_ = value;
    return;
  }
  require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
  require(uint64_t{kernel_->staticSharedBytes} + value <= cudaOptInSharedBytes);
  maxDynamicSharedBytes_ = value;
}

uint32_t Function::residentBlocks(uint32_t threads, uint64_t dynamicSharedBytes) const {
  if (threads > maxThreadsPerBlock() || dynamicSharedBytes > maxDynamicSharedBytes_) return 0;
  const uint64_t shared = kernel_->staticSharedBytes + dynamicSharedBytes;
  // A program may size its grid so that blocks can wait for each other, and one is all we can
  // promise: the driver does not tell how many registers a kernel takes.
  if (kernel_->spins) return 1;
  const uint64_t byThreads = info_.threadsPerMultiprocessor / roundUp(threads, warpLanes);
  const uint64_t byShared = sharedBytesPerMultiprocessor / std::max<uint64_t>(shared, 1);
  return std::min<uint64_t>({byThreads, byShared, maxBlocksPerMultiprocessor});
}

std::shared_ptr<const Variant> Function::variant(Dimensions block, uint32_t dynamicSharedBytes,
                                                 bool translatesAddresses) {
  PipelineRecipe recipe = recipeFor(block, kernel_->ignoresDynamicShared ? 0 : dynamicSharedBytes);
  recipe.translatesAddresses = translatesAddresses;
  const auto hasSameShape = [&](const auto& other) {
    return other->recipe.code == recipe.code && other->recipe.block == block &&
           other->recipe.translatesAddresses == translatesAddresses;
  };
  const auto findSize = [&] {
    return std::ranges::find_if(variants_, [&](const auto& other) {
      return hasSameShape(other) && other->recipe.sharedBytes == recipe.sharedBytes;
    });
  };

  const std::scoped_lock lock(mutex_);
  auto found = findSize();
  if (found == variants_.end() && std::ranges::count_if(variants_, hasSameShape) >= exactVariants) {
    const uint32_t rounded = std::bit_ceil(std::max<uint32_t>(recipe.sharedBytes, kibibyte));
    recipe.sharedBytes = std::min(rounded, sharedLimitOf(*recipe.code, info_));
    found = findSize();
  }
  if (found == variants_.end()) {
    const auto built = std::make_shared<Variant>(Variant{.kernel = kernel_, .recipe = recipe});
    built->pipeline = device_.buildPipeline(built->recipe);
    if (info_.batchTimeLimit.count() != 0)
      built->pace = std::make_unique<Pace>(info_, recipe.threads());
    if (variants_.size() == maxVariants) variants_.pop_back();
    found = variants_.insert(variants_.end(), built);
  }
  std::rotate(variants_.begin(), found, found + 1);
  return variants_.front();
}

PipelineRecipe Function::recipeFor(Dimensions block, uint32_t dynamicSharedBytes) const {
  PipelineRecipe recipe{.kernel = kernel_.get(), .cpuKernel = cpuKernel_, .block = block};
  for (const image::Code& code : kernel_->forms) {
    const uint64_t sharedBytes = sharedBytesOf(code, recipe.threads(), dynamicSharedBytes);
    if (!isRunnable(code, info_) || sharedBytes > sharedLimitOf(code, info_)) continue;
    recipe.code = &code;
    recipe.sharedBytes = sharedBytes;
    return recipe;
  }
  explainMissingForm(recipe.threads(), dynamicSharedBytes);
}

void Function::explainMissingForm(uint32_t threads, uint32_t dynamicSharedBytes) const {
  const std::string kernel = "kernel " + demangle(kernel_->name);
  uint32_t missing = 0;
  for (const image::Code& code : kernel_->forms) {
    if (isRunnable(code, info_)) {
      failLoudly(cudaErrorLaunchOutOfResources,
                 kernel + " needs " +
                     std::to_string(sharedBytesOf(code, threads, dynamicSharedBytes)) +
                     " bytes of shared memory; " + info_.name + " has " +
                     std::to_string(info_.maxSharedBytes));
    }
    // The last form asks for the least.
    if (code.format == info_.format) missing = code.features & ~info_.features;
  }
  failLoudly(cudaErrorNoKernelImageForDevice,
             missing == 0
                 ? kernel + " was not compiled for " + info_.name
                 : kernel + " needs " + featureNames(missing) + ", which " + info_.name + " lacks");
}

}  // namespace smelt::runtime

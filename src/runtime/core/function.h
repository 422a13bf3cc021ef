#pragma once

#include <driver_types.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.h"
#include "runtime/core/pace.h"

namespace smelt::runtime {

/// A kernel, built for one block size and one size of shared memory.
struct Variant {
  std::shared_ptr<const image::Kernel> kernel;  ///< Keeps alive what the recipe points to.
  PipelineRecipe recipe;
  std::unique_ptr<Pipeline> pipeline;
  std::unique_ptr<Pace> pace;  ///< Null unless the device has a batchTimeLimit.
};

/// A kernel in one context.
class Function {
 public:
  static constexpr size_t maxVariants = 64;

  Function(Device& device, const DeviceInfo& info, std::shared_ptr<const image::Kernel> kernel,
           image::CpuKernel cpuKernel, uint64_t globals);

  const image::Kernel& kernel() const { return *kernel_; }
  /// The device address of its module's variables.
  uint64_t globals() const { return globals_; }
  uint32_t maxThreadsPerBlock() const;
  /// What a launch may ask for by CUDA's rules.
  uint32_t maxDynamicSharedBytes() const { return maxDynamicSharedBytes_; }

  cudaFuncAttributes attributes() const;
  void setAttribute(cudaFuncAttribute attribute, int value);
  uint32_t residentBlocks(uint32_t threads, uint64_t dynamicSharedBytes) const;

  /// Builds the variant if need be. Fails loudly if the device can run no form of the kernel.
  std::shared_ptr<const Variant> variant(Dimensions block, uint32_t dynamicSharedBytes,
                                         bool translatesAddresses = false);

 private:
  PipelineRecipe recipeFor(Dimensions block, uint32_t dynamicSharedBytes) const;
  [[noreturn]] void explainMissingForm(uint32_t threads, uint32_t dynamicSharedBytes) const;

  Device& device_;
  const DeviceInfo& info_;
  const std::shared_ptr<const image::Kernel> kernel_;
  const image::CpuKernel cpuKernel_;
  const uint64_t globals_;
  std::atomic<uint32_t> maxDynamicSharedBytes_;
  std::atomic<int> preferredCarveout_ = cudaSharedmemCarveoutDefault;
  std::mutex mutex_;
  std::vector<std::shared_ptr<const Variant>> variants_;  ///< The most recently used first.
};

}  // namespace smelt::runtime

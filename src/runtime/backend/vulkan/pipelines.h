#pragma once

#include <mutex>

#include "runtime/backend/vulkan/capabilities.h"
#include "runtime/backend/vulkan/logical_device.h"
#include "runtime/support/disk_cache.h"

namespace smelt::runtime::vulkan {

struct VulkanPipeline final : Pipeline {
  VulkanPipeline(const LogicalDevice& device, uint32_t bytes)
      : handle(device, device.vkDestroyPipeline), pushedBytes(bytes) {}

  Owned<VkPipeline> handle;
  const uint32_t pushedBytes;
};

/// Builds pipelines, with a cache on disk. They share one layout, of push constants alone.
class PipelineBuilder {
 public:
  PipelineBuilder(const LogicalDevice& device, const Capabilities& capabilities);

  VkPipelineLayout layout() const { return layout_.get(); }
  std::unique_ptr<Pipeline> build(const PipelineRecipe& recipe);

 private:
  VkResult compile(const PipelineRecipe& recipe, const std::vector<uint32_t>& code,
                   VkPipelineCache cache, VkPipeline* pipeline,
                   VkPipelineCreationFeedback* feedback) const;
  uint64_t keyOf(const PipelineRecipe& recipe, const std::vector<uint32_t>& code) const;
  void save(uint64_t key, VkPipelineCache cache);

  const LogicalDevice& device_;
  const Capabilities& capabilities_;
  Owned<VkPipelineLayout> layout_;
  const DiskCache diskCache_ = DiskCache::forUser("pipelines");
  std::once_flag trimmed_;
};

}  // namespace smelt::runtime::vulkan

#include "runtime/backend/vulkan/pipelines.h"

#include <algorithm>

#include "runtime/backend/pipeline_count.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

constexpr uint32_t maxPushedBytes = 256;
constexpr uint64_t maxCacheBytes = 256 * mebibyte;

template <class Value>
uint64_t hashValue(const Value& value, uint64_t seed) {
  return hashBytes(std::as_bytes(std::span(&value, 1)), seed);
}

/// A driver may decline an entry that it wrote itself, which must then be replaced.
bool reportsMiss(const VkPipelineCreationFeedback& feedback) {
  return (feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT) &&
         !(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT);
}

}  // namespace

PipelineBuilder::PipelineBuilder(const LogicalDevice& device, const Capabilities& capabilities)
    : device_(device),
      capabilities_(capabilities),
      layout_(device, device.vkDestroyPipelineLayout) {
  const VkPushConstantRange range{
      .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
      .size = std::min(maxPushedBytes, device.physical.properties.limits.maxPushConstantsSize)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  check(device.vkCreatePipelineLayout(device.handle, &info, nullptr, layout_.put()),
        "create a pipeline layout");
}

std::unique_ptr<Pipeline> PipelineBuilder::build(const PipelineRecipe& recipe) {
  const std::vector<uint32_t> code = addExecutionModes(recipe.code->bytes, capabilities_.modes);
  const uint64_t key = keyOf(recipe, code);
  const std::vector<std::byte> saved = diskCache_.load(key);
  const VkPipelineCacheCreateInfo cacheInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                            .initialDataSize = saved.size(),
                                            .pInitialData = saved.data()};
  Owned<VkPipelineCache> cache(device_, device_.vkDestroyPipelineCache);
  check(device_.vkCreatePipelineCache(device_.handle, &cacheInfo, nullptr, cache.put()),
        "create a pipeline cache");

  auto pipeline =
      std::make_unique<VulkanPipeline>(device_, roundUp(recipe.code->inlineArgumentBytes, 4));
  VkPipelineCreationFeedback feedback{};
  const VkResult result = compile(recipe, code, cache.get(), pipeline->handle.put(), &feedback);
  if (result != VK_SUCCESS) {
    failLoudly(cudaErrorInvalidKernelImage, "the Vulkan driver could not build kernel " +
                                                demangle(recipe.kernel->name) + ": " +
                                                resultName(result));
  }
  if (saved.empty() || reportsMiss(feedback)) {
    ++pipelinesBuilt;
    save(key, cache.get());
  }
  return pipeline;
}

VkResult PipelineBuilder::compile(const PipelineRecipe& recipe, const std::vector<uint32_t>& code,
                                  VkPipelineCache cache, VkPipeline* pipeline,
                                  VkPipelineCreationFeedback* feedback) const {
  const VkShaderModuleCreateInfo moduleInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = code.size() * sizeof(uint32_t),
                                            .pCode = code.data()};
  Owned<VkShaderModule> module(device_, device_.vkDestroyShaderModule);
  const VkResult result =
      device_.vkCreateShaderModule(device_.handle, &moduleInfo, nullptr, module.put());
  if (result != VK_SUCCESS) return result;

  using enum image::PipelineConstant;
  const VkDriverId driver = device_.physical.v12.driverID;
  std::array<uint32_t, static_cast<size_t>(IsNvidia) + 1> constants{};
  std::ranges::copy(recipe.constants(), constants.begin());
  constants[static_cast<size_t>(IsLavapipe)] = driver == VK_DRIVER_ID_MESA_LLVMPIPE ? 1 : 0;
  constants[static_cast<size_t>(IsNvidia)] = driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY ? 1 : 0;
  std::array<VkSpecializationMapEntry, std::tuple_size_v<decltype(constants)>> entries{};
  for (uint32_t id = 0; id < entries.size(); ++id) {
    entries[id] = {id, id * uint32_t{sizeof(uint32_t)}, sizeof(uint32_t)};
  }
  const VkSpecializationInfo specialisation{entries.size(), entries.data(), sizeof constants,
                                            constants.data()};
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main",
                .pSpecializationInfo = &specialisation},
      .layout = layout()};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = 32};
  if (capabilities_.requestsSubgroupSize && (recipe.code->features & image::Subgroup32)) {
    chain(info.stage, subgroups);
    if (recipe.threads() % subgroups.requiredSubgroupSize == 0) {
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
  }
  VkPipelineCreationFeedback ofStage{};
  VkPipelineCreationFeedbackCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
      .pPipelineCreationFeedback = feedback,
      .pipelineStageCreationFeedbackCount = 1,
      .pPipelineStageCreationFeedbacks = &ofStage};
  if (device_.physical.has(VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME)) chain(info, request);
  return device_.vkCreateComputePipelines(device_.handle, cache, 1, &info, nullptr, pipeline);
}

uint64_t PipelineBuilder::keyOf(const PipelineRecipe& recipe,
                                const std::vector<uint32_t>& code) const {
  const VkPhysicalDeviceProperties& driver = device_.physical.properties;
  uint64_t key = hashBytes(std::as_bytes(std::span(code)));
  key = hashValue(recipe.constants(), key);
  key = hashValue(driver.pipelineCacheUUID, key);
  return hashValue(std::array{image::formatVersion, recipe.code->features, driver.vendorID,
                              driver.deviceID, driver.driverVersion},
                   key);
}

void PipelineBuilder::save(uint64_t key, VkPipelineCache cache) {
  size_t size = 0;
  device_.vkGetPipelineCacheData(device_.handle, cache, &size, nullptr);
  if (size <= sizeof(VkPipelineCacheHeaderVersionOne)) return;
  std::vector<std::byte> bytes(size);
  if (device_.vkGetPipelineCacheData(device_.handle, cache, &size, bytes.data()) != VK_SUCCESS) {
    return;
  }
  std::call_once(trimmed_, [&] { diskCache_.trim(maxCacheBytes); });
  diskCache_.store(key, std::span(bytes).first(size));
}

}  // namespace smelt::runtime::vulkan

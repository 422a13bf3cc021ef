// The Vulkan loader, opened at run time so that programs start where there is none.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <string>
#include <vector>

// clang-format off
#define SMELT_VULKAN_INSTANCE_FUNCTIONS(X) \
  X(vkCreateDevice) X(vkEnumerateDeviceExtensionProperties) X(vkEnumeratePhysicalDevices) \
  X(vkGetDeviceProcAddr) X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceMemoryProperties2) \
  X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2) \
  X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetPhysicalDeviceExternalSemaphoreProperties)

#define SMELT_VULKAN_DEVICE_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers) X(vkAllocateMemory) X(vkBeginCommandBuffer) X(vkBindBufferMemory) \
  X(vkCmdBindPipeline) X(vkCmdCopyBuffer) X(vkCmdDispatch) \
  X(vkCmdPipelineBarrier) X(vkCmdPushConstants) X(vkCmdWriteTimestamp) X(vkCreateBuffer) \
  X(vkCreateCommandPool) X(vkCreateComputePipelines) X(vkCreatePipelineCache) \
  X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateSemaphore) X(vkCreateShaderModule) \
  X(vkDestroyBuffer) X(vkDestroyCommandPool) X(vkDestroyDevice) X(vkDestroyPipeline) \
  X(vkDestroyPipelineCache) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) \
  X(vkDestroySemaphore) X(vkDestroyShaderModule) X(vkDeviceWaitIdle) X(vkEndCommandBuffer) \
  X(vkFreeMemory) X(vkGetBufferDeviceAddress) X(vkGetBufferMemoryRequirements) \
  X(vkGetDeviceQueue) X(vkGetMemoryHostPointerPropertiesEXT) \
  X(vkGetPipelineCacheData) X(vkGetQueryPoolResults) \
  X(vkGetSemaphoreCounterValue) X(vkMapMemory) X(vkQueueSubmit) X(vkResetQueryPool) \
  X(vkImportSemaphoreFdKHR) X(vkWaitSemaphores)
// clang-format on

#define SMELT_VULKAN_POINTER(name) PFN_##name name = nullptr;

namespace smelt::runtime::vulkan {

struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  SMELT_VULKAN_INSTANCE_FUNCTIONS(SMELT_VULKAN_POINTER)
};

/// The process's one instance; null if there is no loader or no driver.
const Instance* instance();

/// Fails loudly unless `result` is success. `action` completes "Vulkan could not ...".
void check(VkResult result, const char* action);

std::string resultName(VkResult result);

/// Calls a function that lists things twice: for the count, and for the things.
template <class Item>
std::vector<Item> listOf(const auto& function, auto... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// Puts `link` into the chain of structures that begins at `head`.
void chain(auto& head, auto& link) {
  link.pNext = const_cast<void*>(static_cast<const void*>(head.pNext));
  head.pNext = &link;
}

}  // namespace smelt::runtime::vulkan

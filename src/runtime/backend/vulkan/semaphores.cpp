#include "runtime/backend/vulkan/semaphores.h"

namespace smelt::runtime::vulkan {
namespace {

constexpr auto handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

VkSemaphoreTypeCreateInfo typeOf(bool isTimeline) {
  return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
          .semaphoreType = isTimeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY};
}

struct VulkanSemaphore final : Semaphore {
  VulkanSemaphore(const LogicalDevice& device, Batches& queue)
      : batches(queue), handle(device, device.vkDestroySemaphore) {}

  // A submission needs no commands of its own: it is ordered with all those before and after it.
  void submit(Action action, uint64_t value) override {
    const uint32_t waits = action == Action::Wait ? 1 : 0;
    VkSemaphore semaphore = handle.get();
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values{
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = waits,
        .pWaitSemaphoreValues = &value,
        .signalSemaphoreValueCount = 1 - waits,
        .pSignalSemaphoreValues = &value};
    batches.interject({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .pNext = &values,
                       .waitSemaphoreCount = waits,
                       .pWaitSemaphores = &semaphore,
                       .pWaitDstStageMask = &stages,
                       .signalSemaphoreCount = 1 - waits,
                       .pSignalSemaphores = &semaphore});
  }

  Batches& batches;
  Owned<VkSemaphore> handle;
};

}  // namespace

bool canImportSemaphores(const PhysicalDevice& device, bool isTimeline) {
  if (!device.has(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME)) return false;
  const VkSemaphoreTypeCreateInfo type = typeOf(isTimeline);
  const VkPhysicalDeviceExternalSemaphoreInfo question{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
      .pNext = &type,
      .handleType = handleType};
  VkExternalSemaphoreProperties answer{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  instance()->vkGetPhysicalDeviceExternalSemaphoreProperties(device.handle, &question, &answer);
  return (answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT) != 0;
}

std::unique_ptr<Semaphore> importSemaphore(const LogicalDevice& device, Batches& batches, int file,
                                           bool isTimeline) {
  auto semaphore = std::make_unique<VulkanSemaphore>(device, batches);
  const VkSemaphoreTypeCreateInfo type = typeOf(isTimeline);
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                   .pNext = &type};
  check(device.vkCreateSemaphore(device.handle, &info, nullptr, semaphore->handle.put()),
        "create a semaphore");
  const VkImportSemaphoreFdInfoKHR source{.sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                          .semaphore = semaphore->handle.get(),
                                          .handleType = handleType,
                                          .fd = file};
  if (device.vkImportSemaphoreFdKHR(device.handle, &source) != VK_SUCCESS) return nullptr;
  return semaphore;
}

}  // namespace smelt::runtime::vulkan

#include "runtime/backend/vulkan/adapter.h"

#include <algorithm>
#include <tuple>

#include "runtime/backend/vulkan/device.h"
#include "runtime/support/settings.h"

namespace smelt::runtime::vulkan {
namespace {

class VulkanAdapter final : public Adapter {
 public:
  explicit VulkanAdapter(VkPhysicalDevice handle)
      : physical_(handle), capabilities_(assess(physical_, listSetting("SMELT_VULKAN_DISABLE"))) {
    info = capabilities_.info;
  }

  std::unique_ptr<Device> open() const override { return openDevice(physical_, capabilities_); }

 private:
  PhysicalDevice physical_;
  Capabilities capabilities_;
};

}  // namespace

Adapters findAdapters() {
  Adapters adapters;
  if (!instance()) return adapters;
  for (VkPhysicalDevice handle :
       listOf<VkPhysicalDevice>(instance()->vkEnumeratePhysicalDevices, instance()->handle)) {
    adapters.push_back(std::make_unique<VulkanAdapter>(handle));
  }
  std::ranges::sort(adapters, {}, [](const auto& adapter) {
    const DeviceInfo& info = adapter->info;
    return std::tuple(!info.problem.empty(), info.isSoftware, info.isIntegrated, info.pciAddress);
  });
  return adapters;
}

}  // namespace smelt::runtime::vulkan

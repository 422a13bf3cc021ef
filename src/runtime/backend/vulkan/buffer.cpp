#include "runtime/backend/vulkan/buffer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

struct VulkanBuffer final : Buffer {
  explicit VulkanBuffer(const LogicalDevice& device)
      : memory(device, device.vkFreeMemory), buffer(device, device.vkDestroyBuffer) {}

  Ledger::Share share;
  std::shared_ptr<void> pagesOwner;
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
};

/// The sets of properties that will do, best first.
std::vector<VkMemoryPropertyFlags> propertiesFor(MemoryKind kind) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags cached = mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  if (kind == MemoryKind::Device) return {local};
  if (kind == MemoryKind::Host) return {cached, mapped};
  return {local | mapped, cached, mapped};
}

/// Vulkan orders types so that the first with the properties has the fewest others.
std::optional<uint32_t> findType(const PhysicalDevice& device, const VkMemoryRequirements& needs,
                                 VkMemoryPropertyFlags properties) {
  for (uint32_t index = 0; index < device.memory.memoryTypeCount; ++index) {
    const VkMemoryType& type = device.memory.memoryTypes[index];
    if ((needs.memoryTypeBits >> index & 1) && (type.propertyFlags & properties) == properties &&
        needs.size <= device.memory.memoryHeaps[type.heapIndex].size) {
      return index;
    }
  }
  return std::nullopt;
}

bool createBuffer(const LogicalDevice& device, VulkanBuffer& buffer, uint64_t bytes,
                  const void* extension = nullptr) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .pNext = extension,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  return device.vkCreateBuffer(device.handle, &info, nullptr, buffer.buffer.put()) == VK_SUCCESS;
}

/// Gives the buffer memory of one of the `types`, and so an address.
bool bindMemory(const LogicalDevice& device, VulkanBuffer& buffer,
                const std::vector<VkMemoryPropertyFlags>& choices, uint32_t types = UINT32_MAX,
                const void* extension = nullptr) {
  VkMemoryRequirements needs{};
  device.vkGetBufferMemoryRequirements(device.handle, buffer.buffer.get(), &needs);
  needs.memoryTypeBits &= types;
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .pNext = extension,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  for (const VkMemoryPropertyFlags properties : choices) {
    const std::optional<uint32_t> type = findType(device.physical, needs, properties);
    if (!type) continue;
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = &flags,
                                    .allocationSize = needs.size,
                                    .memoryTypeIndex = *type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    if (device.vkAllocateMemory(device.handle, &info, nullptr, &memory) != VK_SUCCESS) continue;
    *buffer.memory.put() = memory;
    check(device.vkBindBufferMemory(device.handle, buffer.buffer.get(), memory, 0), "bind memory");
    const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                            .buffer = buffer.buffer.get()};
    buffer.address = device.vkGetBufferDeviceAddress(device.handle, &address);
    // Lavapipe reports success though it could not map the memory, and gives what mmap returned.
    return buffer.address != 0 && buffer.address != UINT64_MAX;
  }
  return false;
}

/// A GPU may grant more than it promises. Software does not survive the attempt.
bool isWorthTrying(const PhysicalDevice& device, uint64_t bytes) {
  if (bytes <= device.v11.maxMemoryAllocationSize) return true;
  return device.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU &&
         bytes <= device.maintenance4.maxBufferSize;
}

void explainRefusal(const PhysicalDevice& device, uint64_t bytes) {
  const uint64_t promised = device.v11.maxMemoryAllocationSize;
  const uint64_t heap = device.memory.memoryHeaps[device.mainHeap].size;
  if (bytes <= promised || bytes > remainingBudget(device).value_or(heap)) return;
  warn(std::string(device.properties.deviceName) + " allows at most " +
       std::to_string(promised / mebibyte) + " MiB in one allocation");
}

/// CUDA is not told the type of imported memory, and Vulkan cannot be asked for it. NVIDIA's driver
/// takes any memory as the host's and leaves it where it is. Once it has refused the host's as its
/// own, the program's next allocation fails too.
std::vector<VkMemoryPropertyFlags> guessesForImport(const PhysicalDevice& device) {
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  if (device.v12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) return {visible};
  return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, visible};
}

}  // namespace

std::unique_ptr<Buffer> allocateBuffer(const LogicalDevice& device, Ledger& ledger, uint64_t bytes,
                                       MemoryKind kind) {
  auto buffer = std::make_unique<VulkanBuffer>(device);
  buffer->share = ledger.take(bytes);
  if (!buffer->share) return nullptr;
  if (!isWorthTrying(device.physical, bytes) || !createBuffer(device, *buffer, bytes) ||
      !bindMemory(device, *buffer, propertiesFor(kind))) {
    explainRefusal(device.physical, bytes);
    return nullptr;
  }
  if (kind != MemoryKind::Device) {
    void* host = nullptr;
    check(device.vkMapMemory(device.handle, buffer->memory.get(), 0, VK_WHOLE_SIZE, 0, &host),
          "map memory");
    buffer->host = static_cast<std::byte*>(host);
  }
  return buffer;
}

std::unique_ptr<Buffer> wrapPages(const LogicalDevice& device, Ledger& ledger,
                                  std::span<std::byte> pages, std::shared_ptr<void> owner) {
  constexpr auto handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
  VkMemoryHostPointerPropertiesEXT allowed{
      .sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  if (device.vkGetMemoryHostPointerPropertiesEXT(device.handle, handleType, pages.data(),
                                                 &allowed) != VK_SUCCESS) {
    return nullptr;
  }
  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handleType};
  const VkImportMemoryHostPointerInfoEXT source{
      .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
      .handleType = handleType,
      .pHostPointer = pages.data()};
  auto buffer = std::make_unique<VulkanBuffer>(device);
  buffer->share = ledger.take(pages.size());
  buffer->pagesOwner = std::move(owner);
  buffer->host = pages.data();
  if (buffer->share && isWorthTrying(device.physical, pages.size()) &&
      createBuffer(device, *buffer, pages.size(), &external) &&
      bindMemory(device, *buffer, propertiesFor(MemoryKind::Host), allowed.memoryTypeBits,
                 &source)) {
    return buffer;
  }
  explainRefusal(device.physical, pages.size());
  return nullptr;
}

std::unique_ptr<Buffer> importBuffer(const LogicalDevice& device, Ledger& ledger, int file,
                                     uint64_t bytes, bool isDedicated) {
  constexpr auto handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handleType};
  auto buffer = std::make_unique<VulkanBuffer>(device);
  buffer->share = ledger.take(bytes);
  if (!buffer->share || !isWorthTrying(device.physical, bytes) ||
      !createBuffer(device, *buffer, bytes, &external)) {
    return nullptr;
  }
  const VkMemoryDedicatedAllocateInfo dedicated{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .buffer = buffer->buffer.get()};
  VkImportMemoryFdInfoKHR source{.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                 .pNext = isDedicated ? &dedicated : nullptr,
                                 .handleType = handleType};
  // Each attempt gets a descriptor of its own, and for good: a driver may close one that it
  // refuses.
  for (const VkMemoryPropertyFlags properties : guessesForImport(device.physical)) {
    source.fd = fcntl(file, F_DUPFD_CLOEXEC, 0);
    if (source.fd < 0 || !bindMemory(device, *buffer, {properties}, UINT32_MAX, &source)) continue;
    close(file);
    return buffer;
  }
  return nullptr;
}

VkBuffer handleOf(const Buffer& buffer) {
  return static_cast<const VulkanBuffer&>(buffer).buffer.get();
}

std::optional<uint64_t> remainingBudget(const PhysicalDevice& device) {
  const std::optional<Budget> budget = device.readBudget();
  if (!budget) return std::nullopt;
  return budget->allowed - std::min(budget->allowed, budget->used);
}

}  // namespace smelt::runtime::vulkan

// A Vulkan device of the program's own and the runtime take turns with one buffer.
// `vulkan SCENARIO...`
#include <vulkan/vulkan.h>

#include <chrono>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#include "checks.h"

constexpr unsigned words = 4096;
constexpr size_t bytes = words * sizeof(unsigned);
constexpr auto memoryHandle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto semaphoreHandle = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

VkPhysicalDevice physical;
VkDevice device;
VkQueue queue;
VkCommandPool pool;

#define CALL(name, ...) \
  MUST(reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))(device, __VA_ARGS__))

void findSameDevice() {
  VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  application.apiVersion = VK_API_VERSION_1_2;
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance;
  MUST(vkCreateInstance(&info, nullptr, &instance));
  VkPhysicalDevice all[16];
  uint32_t count = 16;
  MUST(vkEnumeratePhysicalDevices(instance, &count, all));
  cudaDeviceProp ours;
  MUST(cudaGetDeviceProperties(&ours, 0));
  for (uint32_t index = 0; index < count; ++index) {
    VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           &identity};
    vkGetPhysicalDeviceProperties2(all[index], &properties);
    if (!std::memcmp(identity.deviceUUID, ours.uuid.bytes, VK_UUID_SIZE)) physical = all[index];
  }
  MUST(physical == nullptr);
}

void openDevice() {
  if (device) return;
  findSameDevice();
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const char* extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                              VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
  const VkPhysicalDeviceTimelineSemaphoreFeatures timelines{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, nullptr, VK_TRUE};
  const VkDeviceCreateInfo info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &timelines, 0, 1, &queues, 0, nullptr, 2, extensions};
  MUST(vkCreateDevice(physical, &info, nullptr, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  const VkCommandPoolCreateInfo commands{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  MUST(vkCreateCommandPool(device, &commands, nullptr, &pool));
}

struct Buffer {
  explicit Buffer(VkMemoryPropertyFlags wanted, bool isExported = false, bool isDedicated = false)
      : flags(isDedicated ? cudaExternalMemoryDedicated : 0) {
    const VkExternalMemoryBufferCreateInfo external{
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, memoryHandle};
    const VkBufferCreateInfo info{
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, isExported ? &external : nullptr, 0, bytes,
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    MUST(vkCreateBuffer(device, &info, nullptr, &handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, handle, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (~offered.memoryTypes[type].propertyFlags & wanted)) {
      ++type;
    }
    const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                  nullptr, VK_NULL_HANDLE, handle};
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                              isDedicated ? &dedicated : nullptr, memoryHandle};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          isExported ? &exported : nullptr, needs.size, type};
    MUST(vkAllocateMemory(device, &allocation, nullptr, &memory));
    MUST(vkBindBufferMemory(device, handle, memory, 0));
  }

  cudaExternalMemory_t import() const {
    cudaExternalMemoryHandleDesc description{
        cudaExternalMemoryHandleTypeOpaqueFd, {}, bytes, flags};
    const VkMemoryGetFdInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory,
                                    memoryHandle};
    CALL(vkGetMemoryFdKHR, &info, &description.handle.fd);
    cudaExternalMemory_t imported;
    MUST(cudaImportExternalMemory(&imported, &description));
    return imported;
  }

  unsigned flags;
  VkBuffer handle;
  VkDeviceMemory memory;
};

struct Semaphore {
  explicit Semaphore(bool isTimeline) {
    const VkSemaphoreTypeCreateInfo type{
        VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
        isTimeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY};
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                               &type, semaphoreHandle};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported};
    MUST(vkCreateSemaphore(device, &info, nullptr, &handle));
    cudaExternalSemaphoreHandleDesc description{
        isTimeline ? cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd
                   : cudaExternalSemaphoreHandleTypeOpaqueFd};
    const VkSemaphoreGetFdInfoKHR get{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, handle,
                                      semaphoreHandle};
    CALL(vkGetSemaphoreFdKHR, &get, &description.handle.fd);
    MUST(cudaImportExternalSemaphore(&imported, &description));
  }

  void wait(uint64_t value) const {
    const cudaExternalSemaphoreWaitParams state{{{value}}};
    MUST(cudaWaitExternalSemaphoresAsync(&imported, &state, 1));
  }

  void signal(uint64_t value) const {
    const cudaExternalSemaphoreSignalParams state{{{value}}};
    MUST(cudaSignalExternalSemaphoresAsync(&imported, &state, 1));
  }

  VkSemaphore handle;
  cudaExternalSemaphore_t imported;
};

/// Submits a copy, between a wait and a signal if they are given.
void copy(const Buffer& to, const Buffer& from, VkBufferCopy range, const Semaphore* wait = nullptr,
          const Semaphore* signal = nullptr, uint64_t value = 0) {
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands;
  MUST(vkAllocateCommandBuffers(device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  MUST(vkBeginCommandBuffer(commands, &begin));
  vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &range);
  MUST(vkEndCommandBuffer(commands));
  const uint32_t waits = wait ? 1 : 0, signals = signal ? 1 : 0;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &value, signals, &value};
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          &values,
                          waits,
                          wait ? &wait->handle : nullptr,
                          &stage,
                          1,
                          &commands,
                          signals,
                          signal ? &signal->handle : nullptr};
  MUST(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
}

/// A buffer that both sides have, and one that the host can see, which starts as 0, 1, 2...
struct Buffers {
  explicit Buffers(VkMemoryPropertyFlags kind = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                   bool isDedicated = false)
      : shared(kind, true, isDedicated), imported(shared.import()) {
    MUST(vkMapMemory(device, visible.memory, 0, bytes, 0, reinterpret_cast<void**>(&host)));
    for (unsigned at = 0; at < words; ++at) host[at] = at;
    copy(shared, visible, {0, 0, bytes});
    MUST(vkQueueWaitIdle(queue));
  }

  unsigned* map(size_t offset, size_t size) const {
    const cudaExternalMemoryBufferDesc range{offset, size};
    void* pointer;
    MUST(cudaExternalMemoryGetMappedBuffer(&pointer, imported, &range));
    return static_cast<unsigned*>(pointer);
  }

  Buffer visible{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
  Buffer shared;
  cudaExternalMemory_t imported;
  unsigned* host;
};

__global__ void triple(unsigned* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

bool isShared(const Buffers& buffers) {
  unsigned* lower = buffers.map(0, bytes / 2);
  unsigned* upper = buffers.map(bytes / 2, bytes / 2);
  MUST(cudaFree(buffers.map(bytes / 2, bytes / 2)));
  MUST(cudaMemset(lower, 0, bytes / 2));
  triple<<<words / 2 / 32, 32>>>(upper);
  unsigned last = 0;
  MUST(cudaMemcpy(&last, upper + words / 2 - 1, sizeof last, cudaMemcpyDefault));
  MUST(cudaDestroyExternalMemory(buffers.imported));
  MUST(cudaFree(lower));
  MUST(cudaFree(upper));
  copy(buffers.visible, buffers.shared, {0, 0, bytes});
  MUST(vkQueueWaitIdle(queue));
  bool isRight = last == (words - 1) * 3;
  for (unsigned at = 0; at < words; ++at)
    isRight &= buffers.host[at] == (at < words / 2 ? 0 : at * 3);
  return isRight;
}

void memory() {
  expect("device memory", isShared(Buffers()));
  expect("dedicated memory", isShared(Buffers(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, true)));
  expect("host memory", isShared(Buffers(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)));
  void* pointer;
  const cudaExternalMemoryBufferDesc beyond{bytes / 2, bytes};
  show("beyond the end", cudaExternalMemoryGetMappedBuffer(&pointer, Buffers().imported, &beyond));
}

void dawdle(void*) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

/// In each round Vulkan copies one half to the other, and a kernel triples that. Nothing but the
/// semaphores orders them.
bool takeTurns(bool isTimeline) {
  const Buffers buffers;
  const Semaphore copied(isTimeline), tripled(isTimeline);
  unsigned* values = buffers.map(0, bytes);
  constexpr unsigned rounds = 100;
  unsigned factor = 1;
  for (unsigned round = 1; round <= rounds; ++round, factor *= 3) {
    const unsigned half = round % 2;
    copy(buffers.shared, buffers.shared, {(1 - half) * bytes / 2, half * bytes / 2, bytes / 2},
         round > 1 ? &tripled : nullptr, &copied, round);
    if (round % 10 == 0) MUST(cudaLaunchHostFunc(nullptr, dawdle, nullptr));
    copied.wait(round);
    triple<<<words / 2 / 32, 32>>>(values + half * words / 2);
    tripled.signal(round + 1);
  }
  copy(buffers.visible, buffers.shared, {0, 0, bytes}, &tripled, nullptr, rounds + 1);
  MUST(vkQueueWaitIdle(queue));
  MUST(cudaDeviceSynchronize());
  MUST(cudaDestroyExternalSemaphore(copied.imported));
  bool isRight = true;
  for (unsigned at = 0; at < words / 2; ++at) isRight &= buffers.host[at] == at * factor;
  return isRight;
}

bool waitsForLaterSignal() {
  const Semaphore timeline(true);
  cudaEvent_t before;
  MUST(cudaEventCreate(&before));
  MUST(cudaEventRecord(before));
  timeline.wait(7);
  MUST(cudaEventSynchronize(before));
  dawdle(nullptr);
  const bool waits = cudaStreamQuery(nullptr) == cudaErrorNotReady;
  const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr,
                                     timeline.handle, 7};
  MUST(vkSignalSemaphore(device, &signal));
  MUST(cudaDeviceSynchronize());
  return waits;
}

void semaphores() {
  expect("binary", takeTurns(false));
  expect("timeline", takeTurns(true));
  expect("wait before signal", waitsForLaterSignal());
}

void refusals() {
  cudaExternalMemory_t memory;
  cudaExternalMemoryHandleDesc description{cudaExternalMemoryHandleTypeOpaqueFd, {-1}, bytes};
  show("no file", cudaImportExternalMemory(&memory, &description));
  description.type = cudaExternalMemoryHandleTypeOpaqueWin32;
  show("a handle of Windows", cudaImportExternalMemory(&memory, &description));
  cudaExternalSemaphore_t semaphore;
  const cudaExternalSemaphoreHandleDesc handle{cudaExternalSemaphoreHandleTypeOpaqueFd, {-1}};
  show("a semaphore", cudaImportExternalSemaphore(&semaphore, &handle));
}

int main(int count, char** arguments) {
  for (const std::string scenario : std::vector<std::string>(arguments + 1, arguments + count)) {
    if (scenario == "refusals") {
      refusals();
    } else {
      openDevice();
      scenario == "memory" ? memory() : semaphores();
    }
  }
}

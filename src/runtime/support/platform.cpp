#include "runtime/support/platform.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <thread>

#include "image/image.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/settings.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <sys/sysctl.h>
#else
#include <sched.h>
#include <sys/uio.h>
#endif
#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace smelt::runtime::platform {

uint64_t physicalMemoryBytes() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

#ifdef __APPLE__

// macOS covers hundreds of gibibytes, where GPU addresses may lie, with a mapping that allows no
// access. So the test is whether a byte can be read.
bool isMapped(const void* address) {
  char byte = 0;
  vm_size_t copied = 0;
  return vm_read_overwrite(mach_task_self(), reinterpret_cast<uintptr_t>(address), 1,
                           reinterpret_cast<uintptr_t>(&byte), &copied) == KERN_SUCCESS;
}

uint32_t usableCores() { return std::max(1U, std::thread::hardware_concurrency()); }

std::string processorName() {
  char name[128] = "CPU";
  size_t size = sizeof name - 1;
  sysctlbyname("machdep.cpu.brand_string", name, &size, nullptr, 0);
  return name;
}

void preferLargePages(void*, uint64_t) {}

bool mirrorPages(void* to, void* from, uint64_t bytes) {
  auto target = reinterpret_cast<vm_address_t>(to);
  vm_prot_t current = VM_PROT_NONE;
  vm_prot_t greatest = VM_PROT_NONE;
  return vm_remap(mach_task_self(), &target, bytes, 0, VM_FLAGS_FIXED | VM_FLAGS_OVERWRITE,
                  mach_task_self(), reinterpret_cast<vm_address_t>(from), /*copy=*/FALSE, &current,
                  &greatest, VM_INHERIT_SHARE) == KERN_SUCCESS;
}

std::string executablePath() {
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
}

std::string userCacheFolder() {
  const std::string home = setting("HOME");
  return home.empty() ? "" : home + "/Library/Caches";
}

std::vector<std::string> vulkanLoaderNames() {
  std::vector<std::string> folders = {""};
  if (const std::string sdk = setting("VULKAN_SDK"); !sdk.empty()) folders.push_back(sdk + "/lib/");
  folders.insert(folders.end(), {"/opt/homebrew/lib/", "/usr/local/lib/"});
  std::vector<std::string> names;
  // MoltenVK also works without the loader.
  for (const char* library : {"libvulkan.1.dylib", "libMoltenVK.dylib"}) {
    for (const std::string& folder : folders) names.push_back(folder + library);
  }
  return names;
}

#else

bool isMapped(const void* address) {
  const auto offset = reinterpret_cast<uintptr_t>(address) % sysconf(_SC_PAGESIZE);
  char* page = const_cast<char*>(static_cast<const char*>(address)) - offset;
  if (msync(page, 1, MS_ASYNC) != 0) return false;
  char byte = 0;
  const iovec to = {&byte, 1};
  const iovec from = {page, 1};
  // A sandbox may refuse this call, and then the mapping alone decides.
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

bool mirrorPages(void* to, void* from, uint64_t bytes) {
  // An old size of zero leaves the first view in place.
  return mremap(from, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to;
}

uint32_t usableCores() {
  uint64_t cores = std::thread::hardware_concurrency();
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  uint64_t quota = 0;
  uint64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, divideRoundingUp(quota, period));
  }
  return std::max<uint32_t>(1, cores);
}

std::string processorName() {
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

void preferLargePages(void* start, uint64_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

std::string executablePath() { return std::filesystem::canonical("/proc/self/exe"); }

std::string userCacheFolder() {
  if (std::string folder = setting("XDG_CACHE_HOME"); !folder.empty()) return folder;
  const std::string home = setting("HOME");
  return home.empty() ? "" : home + "/.cache";
}

std::vector<std::string> vulkanLoaderNames() { return {"libvulkan.so.1"}; }

#endif

#ifdef __x86_64__

uint32_t processorFeatures() {
  const auto hasBits = [](unsigned leaf, unsigned bits) {
    unsigned unused = 0;
    unsigned present = 0;
    return __get_cpuid(leaf, &unused, &unused, &present, &unused) && (present & bits) == bits;
  };
  // The builtin also checks that the system saves the wide registers, but knows too few names.
  __builtin_cpu_init();
  const bool v2 = hasBits(1, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B);
  const bool v3 = v2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                  __builtin_cpu_supports("bmi2") && hasBits(1, bit_FMA | bit_F16C | bit_MOVBE) &&
                  hasBits(0x80000001, bit_LZCNT);
  const bool v4 = v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
  return (v2 ? image::X86V2 : 0U) | (v3 ? image::X86V3 : 0U) | (v4 ? image::X86V4 : 0U);
}

void relax() { __builtin_ia32_pause(); }

#else

uint32_t processorFeatures() { return 0; }

void relax() {
#ifdef __aarch64__
  __asm__ volatile("yield");
#endif
}

#endif

}  // namespace smelt::runtime::platform

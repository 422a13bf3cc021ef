#include "runtime/api/driver/contexts.h"

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace smelt::runtime::driver {
namespace {

/// Handles are numbers that are never used again. The runtime API's context is the first.
CUcontext handleOf(uintptr_t number) { return reinterpret_cast<CUcontext>(number); }
CUcontext primary() { return handleOf(1); }

struct Resource {
  CUcontext owner;
  std::function<void()> release;
};

struct Contexts {
  std::mutex mutex;
  uintptr_t last = 1;
  std::set<CUcontext> alive = {primary()};
  std::map<const void*, Resource> resources;
};

/// Never destroyed: static destructors may still call.
Contexts& contexts() {
  static auto* const all = new Contexts;
  return *all;
}

/// It has no destructor, since those of static objects run after the main thread's own.
struct Stack {
  std::array<CUcontext, 256> entries;
  size_t depth;

  [[nodiscard]] CUcontext top() const { return depth > 0 ? entries[depth - 1] : nullptr; }
  void pop() { depth -= depth > 0 ? 1 : 0; }
  void push(CUcontext context) {
    require(depth < entries.size(), cudaErrorMemoryAllocation);
    entries[depth++] = context;
  }
};
thread_local Stack stack;

CUcontext checked(CUcontext context) {
  const std::scoped_lock lock(contexts().mutex);
  require(contexts().alive.contains(context), cudaErrorDeviceUninitialized);
  return context;
}

/// Using the runtime API makes its context current.
CUcontext current() {
  return stack.top() == nullptr && existingContext() ? primary() : stack.top();
}

void destroy(CUcontext context) {
  std::vector<std::function<void()>> releases;
  {
    const std::scoped_lock lock(contexts().mutex);
    contexts().alive.erase(context);
    for (const auto& [address, resource] : contexts().resources) {
      if (resource.owner == context) releases.push_back(resource.release);
    }
  }
  for (const auto& release : releases) release();
}

}  // namespace

void own(const void* resource, std::function<void()> release) {
  if (stack.top() == nullptr || stack.top() == primary()) return;
  const std::scoped_lock lock(contexts().mutex);
  contexts().resources[resource] = {stack.top(), std::move(release)};
}

void disown(const void* resource) {
  const std::scoped_lock lock(contexts().mutex);
  contexts().resources.erase(resource);
}

}  // namespace smelt::runtime::driver

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return enterDriver([&] {
    requireDevice(device);
    output(context) = primary();
  });
}

// The runtime API may still be using the context, so it stays.
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return enterDriver([&] { requireDevice(device); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return enterDriver([&] {
    requireDevice(device);
    return cudaDeviceReset();
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags) {
  return enterDriver([&] {
    requireDevice(device);
    return cudaSetDeviceFlags(flags);
  });
}

CUresult cuCtxCreate(CUcontext* context, unsigned int flags, CUdevice device) {
  return enterDriver([&] {
    requireDevice(device);
    currentContext();
    const std::scoped_lock lock(contexts().mutex);
    output(context) = handleOf(++contexts().last);
    contexts().alive.insert(*context);
    stack.push(*context);
  });
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned int flags,
                        CUdevice device) {
  if (parameters != nullptr &&
      (parameters->numExecAffinityParams != 0 || parameters->cigParams != nullptr))
    return CUDA_ERROR_NOT_SUPPORTED;
  return cuCtxCreate(context, flags, device);
}

CUresult cuCtxDestroy(CUcontext context) {
  return enterDriver([&] {
    require(checked(context) != primary(), cudaErrorDeviceUninitialized);
    cudaDeviceSynchronize();
    destroy(context);
    if (stack.top() == context) stack.pop();
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return enterDriver([&] { stack.push(checked(context)); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return enterDriver([&] {
    CUcontext popped = checked(current());
    if (context != nullptr) *context = popped;
    stack.pop();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return enterDriver([&] {
    if (context != nullptr) checked(context);
    stack.pop();
    if (context != nullptr) stack.push(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return enterDriver([&] { output(context) = current(); });
}

CUresult cuCtxGetDevice(CUdevice* device) { return forward(cudaGetDevice, device); }
CUresult cuCtxSynchronize() { return forward(cudaDeviceSynchronize); }
CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return forward(cudaDeviceGetLimit, value, static_cast<cudaLimit>(limit));
}
CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return forward(cudaDeviceSetLimit, static_cast<cudaLimit>(limit), value);
}
CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return forward(cudaDeviceSetCacheConfig, static_cast<cudaFuncCache>(config));
}
CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return forward(cudaDeviceGetStreamPriorityRange, least, greatest);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags) {
  return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
}

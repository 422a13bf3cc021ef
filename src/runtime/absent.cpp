// What the rest of the runtime needs of an optional part, in a copy that leaves that part out.
// Defining a SMELT_WITHOUT_ macro selects its section, whose comment lists the sources that it
// replaces. Their headers stay. A program that calls a missing function fails to link.
//
// No other source needs these, so they need no section: api/managed.cpp with core/advice.cpp,
// api/metal.cpp, api/nvml.cpp, api/nvtx.cpp and api/unsupported.cpp.

// backend/cpu/, backend/vulkan/ and checker/
#ifdef SMELT_WITHOUT_OTHER_BACKENDS
#include "runtime/backend/cpu/adapter.h"
#include "runtime/backend/vulkan/adapter.h"
#include "runtime/checker/allocations.h"
#include "runtime/checker/checker.h"

namespace smelt::runtime {

Adapters cpu::findAdapters() { return {}; }
Adapters vulkan::findAdapters() { return {}; }

void checker::turnOn() {}
bool checker::isOn() { return false; }
void checker::describeLaunch(std::vector<std::byte>&, Allocations*, uint32_t) {}
void checker::Allocations::add(uint64_t, uint64_t, AllocationKind) {}
void checker::Allocations::remove(uint64_t, const Allocation&) {}
void checker::Allocations::addVariables(const void*, const image::Image&) {}
void checker::Allocations::setFreed(Queue&, const void*, bool) {}

}  // namespace smelt::runtime
#endif

// api/array*.cpp, api/texture_*.cpp, and all of core/textures/ but limits.cpp
#ifdef SMELT_WITHOUT_TEXTURES
#include "runtime/core/context.h"
#include "runtime/core/textures/arrays.h"

namespace smelt::runtime {

void TextureReferences::refresh() {}

cudaMemcpy3DParms withoutArrays(Context&, cudaMemcpy3DParms copy) {
  require(!copy.dstArray && !copy.srcArray, cudaErrorInvalidResourceHandle);
  return copy;
}

}  // namespace smelt::runtime
#endif

// api/capture.cpp, api/graph*.cpp, api/pools.cpp, core/pool*.cpp, and all of core/graphs/ but
// work.cpp. Graphs and pools need each other.
#ifdef SMELT_WITHOUT_GRAPHS_AND_POOLS
#include "runtime/core/graphs/work.h"

namespace smelt::runtime {

bool Captures::includes(cudaStream_t) const { return false; }
void Captures::add(cudaStream_t, Work) { throw Failure(cudaErrorIllegalState); }
void Captures::spoil(cudaStream_t) {}
void Captures::record(cudaEvent_t, cudaStream_t) {}
bool Captures::wait(cudaStream_t, bool, cudaEvent_t) { return false; }
void Captures::forget(cudaEvent_t) {}
void Captures::forget(cudaStream_t) {}
void Captures::checkDirectUse(cudaStream_t) {}
void Captures::checkDirectUse(cudaEvent_t) {}
void Captures::checkUnsafeCall() {}
void Captures::checkDeviceWait() {}

Pools::Pools(Context& context) : context_(context), default_(nullptr), current_(nullptr) {}
bool Pools::release(void*) { return false; }
void Pools::trimToThresholds() {}
void Pools::trimAll() {}
void Pools::setLive(const std::shared_ptr<GraphAllocation>&, bool) {}

}  // namespace smelt::runtime
#endif

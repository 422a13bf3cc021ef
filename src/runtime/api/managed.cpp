// Managed memory. It stays in the host's pages, so advice and prefetches are only remembered.
#include <algorithm>

#include "runtime/api/entry.h"
#include "runtime/core/advice.h"

using namespace smelt::runtime;

namespace {

void requireManaged(Context& context, const void* start, size_t bytes) {
  const Location location = context.memory().locate(start, Side::Host);
  require(location.kind == AllocationKind::Managed && bytes > 0 && bytes <= location.bytesLeft);
}

void requireProcessor(int device) {
  if (device != cudaCpuDeviceId) requireDevice(device);
}

/// An ordinal that nothing accepts, if the location is no place.
int ordinalOf(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice && location.id >= 0) return location.id;
  const bool isHost = location.type >= cudaMemLocationTypeHost &&
                      location.type <= cudaMemLocationTypeHostNumaCurrent;
  return isHost ? cudaCpuDeviceId : cudaInvalidDeviceId;
}

void follow(Advice::Hints& hints, cudaMemoryAdvise advice, int device) {
  if (advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly) {
    hints.isReadMostly = advice == cudaMemAdviseSetReadMostly;
  } else if (advice == cudaMemAdviseSetAccessedBy || advice == cudaMemAdviseUnsetAccessedBy) {
    (device == cudaCpuDeviceId ? hints.isAccessedByHost : hints.isAccessedByDevice) =
        advice == cudaMemAdviseSetAccessedBy;
  } else {
    hints.preferredLocation =
        advice == cudaMemAdviseSetPreferredLocation ? device : cudaInvalidDeviceId;
  }
}

bool namesProcessor(cudaMemoryAdvise advice) {
  return advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
}

int typeOf(int device) {
  if (device == cudaInvalidDeviceId) return cudaMemLocationTypeInvalid;
  return device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

int valueOf(const Advice::Hints& hints, cudaMemRangeAttribute attribute) {
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return hints.isReadMostly ? 1 : 0;
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId:
      return hints.preferredLocation;
    case cudaMemRangeAttributePreferredLocationType:
      return typeOf(hints.preferredLocation);
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return hints.lastPrefetchLocation;
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return typeOf(hints.lastPrefetchLocation);
    default:
      throw Failure(cudaErrorInvalidValue);
  }
}

void answer(const Advice::Hints& hints, cudaMemRangeAttribute attribute, void* data, size_t bytes) {
  require(data != nullptr && bytes > 0 && bytes % sizeof(int) == 0);
  const std::span values(static_cast<int*>(data), bytes / sizeof(int));
  if (attribute != cudaMemRangeAttributeAccessedBy) {
    require(values.size() == 1);
    values.front() = valueOf(hints, attribute);
    return;
  }
  std::vector<int> processors;
  if (hints.isAccessedByHost) processors.push_back(cudaCpuDeviceId);
  if (hints.isAccessedByDevice) processors.push_back(0);
  processors.resize(values.size(), cudaInvalidDeviceId);
  std::ranges::copy(processors, values.begin());
}

}  // namespace

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return withContext([&](Context& context) {
    output(pointer) = nullptr;
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    context.captures().checkUnsafeCall();
    if (bytes == 0) return;
    *pointer = context.memory().allocateManaged(bytes);
    context.part<Advice>().forget(*pointer, bytes);
  });
}

cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes, int device, cudaStream_t stream) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    requireManaged(context, start, bytes);
    requireProcessor(device);
    context.part<Advice>().change(
        start, bytes, [&](Advice::Hints& hints) { hints.lastPrefetchLocation = device; });
  });
}

cudaError_t cudaMemPrefetchAsync_v2(const void* start, size_t bytes, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  if (flags != 0) return lastError() = cudaErrorInvalidValue;
  return cudaMemPrefetchAsync(start, bytes, ordinalOf(location), stream);
}

cudaError_t cudaMemAdvise(const void* start, size_t bytes, cudaMemoryAdvise advice, int device) {
  return withContext([&](Context& context) {
    requireManaged(context, start, bytes);
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    if (namesProcessor(advice)) requireProcessor(device);
    context.part<Advice>().change(start, bytes,
                                  [&](Advice::Hints& hints) { follow(hints, advice, device); });
  });
}

cudaError_t cudaMemAdvise_v2(const void* start, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return cudaMemAdvise(start, bytes, advice, ordinalOf(location));
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* sizes, cudaMemRangeAttribute* attributes,
                                      size_t count, const void* start, size_t bytes) {
  return withContext([&](Context& context) {
    require(data != nullptr && sizes != nullptr && attributes != nullptr);
    requireManaged(context, start, bytes);
    const Advice::Hints hints = context.part<Advice>().common(start, bytes);
    for (size_t i = 0; i < count; ++i) answer(hints, attributes[i], data[i], sizes[i]);
  });
}

cudaError_t cudaMemRangeGetAttribute(void* data, size_t size, cudaMemRangeAttribute attribute,
                                     const void* start, size_t bytes) {
  return cudaMemRangeGetAttributes(&data, &size, &attribute, 1, start, bytes);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* start, size_t bytes,
                                     unsigned flags) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    requireManaged(context, start, std::max<size_t>(bytes, 1));
    const bool isLegacy = stream == nullptr || stream == cudaStreamLegacy;
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && !isLegacy));
  });
}

// Streams and events.
#include "runtime/api/entry.h"

using namespace smelt::runtime;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return withContext([&](Context& context) {
    require(stream != nullptr && (flags & ~cudaStreamNonBlocking) == 0);
    *stream = context.createStream(flags);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

// A priority is clamped to the device's range, which holds only 0.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return releasing([&](Context& context) { context.destroyStream(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return withContext([&](Context& context) { output(flags) = context.stream(stream)->flags(); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return withContext([&](Context& context) {
    context.stream(stream);
    output(priority) = 0;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return querying(
      [&](Context& context) { return context.isComplete(context.stream(stream)->last()); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return releasing([&](Context& context) { context.wait(context.stream(stream)->last()); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return withContext([&](Context& context) {
    require(flags == cudaEventWaitDefault);
    context.stream(stream)->include(context.events().find(event)->recording().ticket);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  return withContext([&](Context& context) {
    require(callback != nullptr && flags == 0);
    context.runOnHost(*context.stream(stream),
                      [=](cudaError_t status) { callback(stream, status, userData); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
  return withContext([&](Context& context) {
    require(function != nullptr);
    context.runOnHost(*context.stream(stream), [=](cudaError_t status) {
      if (status == cudaSuccess) function(userData);
    });
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return withContext([&](Context& context) {
    constexpr unsigned known =
        cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    require(event != nullptr && (flags & ~known) == 0);
    require(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming));
    *event = context.events().add(std::make_shared<Event>(flags));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return releasing([&](Context& context) { context.events().remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return withContext([&](Context& context) {
    require(flags == cudaEventRecordDefault);
    context.record(*context.events().find(event), *context.stream(stream));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return querying([&](Context& context) {
    return context.isComplete(context.events().find(event)->recording().ticket);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return releasing(
      [&](Context& context) { context.wait(context.events().find(event)->recording().ticket); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return querying([&](Context& context) {
    require(milliseconds != nullptr);
    const std::optional<float> elapsed =
        context.millisecondsBetween(*context.events().find(start), *context.events().find(end));
    if (elapsed) *milliseconds = *elapsed;
    return elapsed.has_value();
  });
}

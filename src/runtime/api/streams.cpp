// Streams and events.
#include "runtime/api/entry.h"
#include "runtime/core/graphs/work.h"

using namespace smelt::runtime;

namespace {

/// Does the work, or adds it to the stream's capture.
/// What the host must wait for, to see the end of a stream's work or an event.
Ticket endOf(Context& context, cudaStream_t stream) {
  const Ticket ticket = context.stream(stream)->last();
  context.captures().checkUnsafeCall();
  return ticket;
}

Ticket endOf(Context& context, cudaEvent_t event) {
  context.captures().checkDirectUse(event);
  context.captures().checkUnsafeCall();
  return context.events().find(event)->recording().ticket;
}

cudaError_t synchronise(auto handle) {
  return releasing([&](Context& context) {
    context.wait(endOf(context, handle));
    context.part<Pools>().trimToThresholds();
  });
}

cudaError_t query(auto handle) {
  return querying([&](Context& context) { return context.isComplete(endOf(context, handle)); });
}

Hints& hintsFor(Stream& stream, cudaStreamAttrID id) {
  require(id == cudaStreamAttributeAccessPolicyWindow ||
          id == cudaStreamAttributeSynchronizationPolicy ||
          (id >= cudaStreamAttributePriority && id <= cudaStreamAttributeMemSyncDomain));
  return stream.hints();
}

}  // namespace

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
  return withContext([&](Context& context) { output(flags) = context.anyStream(stream)->flags(); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    output(priority) = 0;
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    output(id) = reinterpret_cast<uintptr_t>(stream ? stream : cudaStreamLegacy);
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    output(device) = 0;
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue* value) {
  return withContext(
      [&](Context& context) { output(value) = hintsFor(*context.anyStream(stream), id).get(id); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return withContext(
      [&](Context& context) { hintsFor(*context.anyStream(stream), id).set(id, input(value)); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return withContext(
      [&](Context& context) { context.anyStream(to)->hints() = context.anyStream(from)->hints(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return query(stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return synchronise(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return withContext([&](Context& context) {
    require(flags <= cudaEventWaitExternal);
    const bool isBlocking = context.anyStream(stream)->isBlocking();
    const EventWait wait(context, event);
    Captures& captures = context.captures();
    if (flags == cudaEventWaitExternal) {
      require(captures.includes(stream), cudaErrorIllegalState);
      captures.add(stream, wait);
    } else if (captures.wait(stream, isBlocking, event)) {
      return;
    } else if (!captures.includes(stream)) {
      run(context, *context.stream(stream), wait);
    } else if (wait.event->recording().ticket != 0) {
      captures.spoil(stream);
      failLoudly(cudaErrorStreamCaptureIsolation,
                 "a stream capture is invalid after a wait for an event from outside it");
    }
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
    issue(context, stream, HostWork{function, userData});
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
  return releasing([&](Context& context) {
    context.events().remove(event);
    context.captures().forget(event);
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return withContext([&](Context& context) {
    require(flags <= cudaEventRecordExternal);
    const EventRecord record(context, event);
    const bool isCaptured = context.captures().includes(stream);
    require(isCaptured || flags == cudaEventRecordDefault, cudaErrorIllegalState);
    if (isCaptured && flags == cudaEventRecordDefault) {
      context.captures().record(event, stream);
    } else {
      issue(context, stream, record);
    }
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return query(event); }

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return synchronise(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return querying([&](Context& context) {
    require(milliseconds != nullptr);
    context.captures().checkDirectUse(start);
    context.captures().checkDirectUse(end);
    const std::optional<float> elapsed =
        context.millisecondsBetween(*context.events().find(start), *context.events().find(end));
    if (elapsed) *milliseconds = *elapsed;
    return elapsed.has_value();
  });
}

// Copies and fills.
#include "runtime/api/entry.h"
#include "runtime/core/graphs/work.h"

using namespace smelt::runtime;

namespace {

/// The stream of an Async call; none for the plain form.
using AsyncStream = std::optional<cudaStream_t>;

/// Does the copy or fill that `describe` returns, or adds it to the stream's capture.
cudaError_t issue(AsyncStream handle, const auto& describe) {
  return withContext([&](Context& context) {
    if (handle && context.captures().includes(*handle)) {
      const auto box = describe(context);
      check(context, box);
      if (!isEmpty(box.extent)) context.captures().add(*handle, box);
      return;
    }
    const std::shared_ptr<Stream> stream = context.stream(handle.value_or(nullptr));
    transfer(context, *stream, describe(context), handle ? Blocking::No : Blocking::Yes);
  });
}

cudaError_t copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                 AsyncStream stream) {
  return issue(stream, [&](Context&) { return linearCopy(to, from, bytes, kind); });
}

cudaError_t copy2D(Place to, Place from, Rows rows, cudaMemcpyKind kind, AsyncStream stream) {
  return issue(stream, [&](Context&) { return planeCopy(to, from, rows, kind); });
}

cudaError_t copy3D(const cudaMemcpy3DParms* copy, AsyncStream stream) {
  return issue(stream, [&](Context&) { return input(copy); });
}

cudaError_t copy3DPeer(const cudaMemcpy3DPeerParms* copy, AsyncStream stream) {
  return issue(stream, [&](Context&) {
    const cudaMemcpy3DPeerParms& c = input(copy);
    requireDevice(c.dstDevice);
    requireDevice(c.srcDevice);
    return cudaMemcpy3DParms{c.srcArray, c.srcPos, c.srcPtr, c.dstArray,
                             c.dstPos,   c.dstPtr, c.extent, cudaMemcpyDeviceToDevice};
  });
}

cudaError_t copyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                     AsyncStream stream) {
  return issue(stream, [&](Context&) {
    requireDevice(toDevice);
    requireDevice(fromDevice);
    return linearCopy(to, from, bytes, cudaMemcpyDeviceToDevice);
  });
}

cudaError_t toSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                     cudaMemcpyKind kind, AsyncStream stream) {
  return issue(stream, [&](Context& context) {
    return copyToSymbol(context, symbol, from, bytes, offset, kind);
  });
}

cudaError_t fromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                       cudaMemcpyKind kind, AsyncStream stream) {
  return issue(stream, [&](Context& context) {
    return copyFromSymbol(context, to, symbol, bytes, offset, kind);
  });
}

cudaError_t fill(const cudaPitchedPtr& to, int value, cudaExtent extent, AsyncStream stream) {
  return issue(stream, [&](Context&) { return BoxFill{to, extent, static_cast<uint8_t>(value)}; });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy(to, from, bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy2D({to, toPitch}, {from, fromPitch}, {width, height}, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy2D({to, toPitch}, {from, fromPitch}, {width, height}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy3D(copy, std::nullopt); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy3D(copy, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return copy3DPeer(copy, std::nullopt);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return copy3DPeer(copy, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return copyPeer(to, toDevice, from, fromDevice, bytes, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
  return copyPeer(to, toDevice, from, fromDevice, bytes, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return toSymbol(symbol, from, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return toSymbol(symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return fromSymbol(to, symbol, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return fromSymbol(to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill({.ptr = to}, value, {bytes, 1, 1}, std::nullopt);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill({.ptr = to}, value, {bytes, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill({.ptr = to, .pitch = pitch}, value, {width, height, 1}, std::nullopt);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill({.ptr = to, .pitch = pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(to, value, extent, std::nullopt);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(to, value, extent, stream);
}

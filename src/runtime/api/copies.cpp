// Copies and fills.
#include <algorithm>

#include "runtime/api/entry.h"
#include "runtime/core/transfer.h"

using namespace smelt::runtime;

namespace {

/// The stream of an Async call; none for the plain form.
using AsyncStream = std::optional<cudaStream_t>;

cudaError_t withTransfer(AsyncStream handle, const auto& body) {
  return withContext([&](Context& context) {
    const std::shared_ptr<Stream> stream = context.stream(handle.value_or(nullptr));
    Transfer transfer(context, *stream, handle ? Blocking::No : Blocking::Yes);
    body(context, transfer);
  });
}

cudaError_t copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                 AsyncStream stream) {
  return withTransfer(
      stream, [&](Context&, Transfer& transfer) { transfer.copy({to}, {from}, {bytes}, kind); });
}

cudaError_t copy2D(Place to, Place from, Rows rows, cudaMemcpyKind kind, AsyncStream stream) {
  return withTransfer(stream, [&](Context&, Transfer& transfer) {
    require(rows.count == 0 || rows.width <= std::min(to.pitch, from.pitch),
            rows.count == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue);
    transfer.copy(to, from, rows, kind);
  });
}

Place sliceOf(const cudaPitchedPtr& volume, cudaPos origin, size_t slice) {
  const size_t row = (origin.z + slice) * volume.ysize + origin.y;
  return {static_cast<std::byte*>(volume.ptr) + row * volume.pitch + origin.x, volume.pitch};
}

void checkBox(const cudaPitchedPtr& volume, cudaPos origin, cudaExtent extent) {
  require(volume.ptr != nullptr);
  require(extent.width <= volume.pitch, cudaErrorInvalidPitchValue);
  require(extent.depth == 1 || extent.height <= volume.ysize, cudaErrorInvalidPitchValue);
  require(origin.x <= volume.pitch - extent.width);
  require(extent.depth == 1 || origin.y + extent.height <= volume.ysize);
}

bool isEmpty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// Slices that follow each other with no gap are just more rows.
cudaExtent mergeSlices(cudaExtent extent) {
  return {extent.width, extent.height * extent.depth, 1};
}

cudaError_t copy3D(const cudaMemcpy3DParms* copy, AsyncStream stream) {
  return withTransfer(stream, [&](Context&, Transfer& transfer) {
    require(copy != nullptr && !copy->srcArray && !copy->dstArray);
    cudaExtent extent = copy->extent;
    if (isEmpty(extent)) return;
    checkBox(copy->dstPtr, copy->dstPos, extent);
    checkBox(copy->srcPtr, copy->srcPos, extent);
    if (copy->dstPtr.ysize == extent.height && copy->srcPtr.ysize == extent.height) {
      extent = mergeSlices(extent);
    }
    // The last first, so that a box that is too deep fails before anything is written.
    for (size_t slice = extent.depth; slice-- > 0;) {
      transfer.copy(sliceOf(copy->dstPtr, copy->dstPos, slice),
                    sliceOf(copy->srcPtr, copy->srcPos, slice), {extent.width, extent.height},
                    copy->kind);
    }
  });
}

cudaError_t copyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                     AsyncStream stream) {
  return withTransfer(stream, [&](Context&, Transfer& transfer) {
    requireDevice(toDevice);
    requireDevice(fromDevice);
    transfer.copy({to}, {from}, {bytes}, cudaMemcpyDeviceToDevice);
  });
}

Place partOfSymbol(Context& context, const void* symbol, size_t offset, size_t bytes) {
  const Modules::Variable variable = context.modules().variable(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  return {variable.devicePointer + offset};
}

void checkDirection(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
}

cudaError_t copyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                         cudaMemcpyKind kind, AsyncStream stream) {
  return withTransfer(stream, [&](Context& context, Transfer& transfer) {
    if (bytes == 0) return;
    const Place to = partOfSymbol(context, symbol, offset, bytes);
    checkDirection(kind, cudaMemcpyHostToDevice);
    transfer.copy(to, {from}, {bytes}, kind);
  });
}

cudaError_t copyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, AsyncStream stream) {
  return withTransfer(stream, [&](Context& context, Transfer& transfer) {
    if (bytes == 0) return;
    const Place from = partOfSymbol(context, symbol, offset, bytes);
    checkDirection(kind, cudaMemcpyDeviceToHost);
    transfer.copy({to}, from, {bytes}, kind);
  });
}

cudaError_t fill(const cudaPitchedPtr& to, int value, cudaExtent extent, AsyncStream stream) {
  return withTransfer(stream, [&](Context&, Transfer& transfer) {
    if (isEmpty(extent)) return;
    require(extent.width <= to.pitch || (extent.height == 1 && extent.depth == 1));
    require(extent.depth == 1 || extent.height <= to.ysize);
    if (to.ysize == extent.height) extent = mergeSlices(extent);
    for (size_t slice = extent.depth; slice-- > 0;) {
      transfer.fill(sliceOf(to, {}, slice), static_cast<uint8_t>(value),
                    {extent.width, extent.height});
    }
  });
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

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return copyPeer(to, toDevice, from, fromDevice, bytes, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
  return copyPeer(to, toDevice, from, fromDevice, bytes, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copyToSymbol(symbol, from, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyToSymbol(symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copyFromSymbol(to, symbol, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copyFromSymbol(to, symbol, bytes, offset, kind, stream);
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

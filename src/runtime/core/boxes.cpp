#include "runtime/core/boxes.h"

#include <algorithm>

#include "runtime/core/textures/arrays.h"

namespace smelt::runtime {
namespace {

constexpr uint64_t patternSeedBytes = 16 * kibibyte;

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

/// Slices that follow each other with no gap are just more rows.
cudaExtent mergeSlices(cudaExtent extent) {
  return {extent.width, extent.height * extent.depth, 1};
}

/// Calls `visit(to, from, rows)`.
void forEachSlice(const BoxCopy& copy, const auto& visit) {
  require(static_cast<unsigned>(copy.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  cudaExtent extent = copy.extent;
  if (isEmpty(extent)) return;
  checkBox(copy.dstPtr, copy.dstPos, extent);
  checkBox(copy.srcPtr, copy.srcPos, extent);
  if (copy.dstPtr.ysize == extent.height && copy.srcPtr.ysize == extent.height) {
    extent = mergeSlices(extent);
  }
  // The last first, so that a box that is too deep fails before anything is written.
  for (size_t slice = extent.depth; slice-- > 0;) {
    visit(sliceOf(copy.dstPtr, copy.dstPos, slice), sliceOf(copy.srcPtr, copy.srcPos, slice),
          Rows{extent.width, extent.height});
  }
}

/// Calls `visit(to, rows)`.
void forEachSlice(const BoxFill& fill, const auto& visit) {
  cudaExtent extent = fill.extent;
  if (isEmpty(extent)) return;
  require(extent.width <= fill.to.pitch || (extent.height == 1 && extent.depth == 1));
  require(extent.depth == 1 || extent.height <= fill.to.ysize);
  if (fill.to.ysize == extent.height) extent = mergeSlices(extent);
  for (size_t slice = extent.depth; slice-- > 0;) {
    visit(sliceOf(fill.to, {}, slice), Rows{extent.width, extent.height});
  }
}

uint8_t byteOf(const BoxFill& fill, uint64_t index) {
  return fill.value >> (8 * (index % fill.elementBytes));
}

bool repeatsOneByte(const BoxFill& fill) {
  return byteOf(fill, 0) == byteOf(fill, 1) && byteOf(fill, 1) == byteOf(fill, 2) &&
         byteOf(fill, 2) == byteOf(fill, 3);
}

/// Devices fill with bytes, so a wider element is uploaded, and then doubled along and across rows.
void fillWithPattern(Transfer& transfer, const BoxFill& fill, Place to, Rows rows) {
  std::vector<uint8_t> seed(std::min(rows.width, patternSeedBytes));
  for (size_t i = 0; i < seed.size(); ++i) seed[i] = byteOf(fill, i);
  transfer.copy({to.pointer}, {seed.data()}, {seed.size()}, cudaMemcpyHostToDevice);
  const auto repeat = [&](uint64_t offset, Rows part) {
    transfer.copy({static_cast<const std::byte*>(to.pointer) + offset, to.pitch}, to, part,
                  cudaMemcpyDeviceToDevice);
  };
  for (uint64_t done = seed.size(); done < rows.width; done *= 2) {
    repeat(done, {std::min(done, rows.width - done)});
  }
  for (uint64_t done = 1; done < rows.count; done *= 2) {
    repeat(done * to.pitch, {rows.width, std::min(done, rows.count - done)});
  }
}

void* partOfSymbol(Context& context, const void* symbol, size_t offset, size_t bytes) {
  const Modules::Variable variable = context.modules().variable(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  return variable.devicePointer + offset;
}

void checkDirection(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
}

}  // namespace

bool isEmpty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

BoxCopy planeCopy(Place to, Place from, Rows rows, cudaMemcpyKind kind) {
  require(rows.count == 0 || rows.width <= std::min(to.pitch, from.pitch),
          rows.count == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue);
  return {.srcPtr = {const_cast<void*>(from.pointer), from.pitch, rows.width, rows.count},
          .dstPtr = {const_cast<void*>(to.pointer), to.pitch, rows.width, rows.count},
          .extent = {rows.width, rows.count, 1},
          .kind = kind};
}

BoxCopy linearCopy(const void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return planeCopy({to, bytes}, {from, bytes}, {bytes}, kind);
}

BoxCopy copyToSymbol(Context& context, const void* symbol, const void* from, size_t bytes,
                     size_t offset, cudaMemcpyKind kind) {
  if (bytes == 0) return {};
  const void* to = partOfSymbol(context, symbol, offset, bytes);
  checkDirection(kind, cudaMemcpyHostToDevice);
  return linearCopy(to, from, bytes, kind);
}

BoxCopy copyFromSymbol(Context& context, void* to, const void* symbol, size_t bytes, size_t offset,
                       cudaMemcpyKind kind) {
  if (bytes == 0) return {};
  const void* from = partOfSymbol(context, symbol, offset, bytes);
  checkDirection(kind, cudaMemcpyDeviceToHost);
  return linearCopy(to, from, bytes, kind);
}

void check(Context& context, const BoxCopy& copy) {
  const Transfer transfer(context, *context.anyStream(nullptr), Blocking::No);
  forEachSlice(withoutArrays(context, copy), [&](Place to, Place from, Rows rows) {
    transfer.checkCopy(to, from, rows, copy.kind);
  });
}

void check(Context& context, const BoxFill& fill) {
  const Transfer transfer(context, *context.anyStream(nullptr), Blocking::No);
  forEachSlice(fill, [&](Place to, Rows rows) { transfer.checkFill(to, rows); });
}

void transfer(Context& context, Stream& stream, const BoxCopy& copy, Blocking blocking) {
  Transfer transfer(context, stream, blocking);
  forEachSlice(withoutArrays(context, copy),
               [&](Place to, Place from, Rows rows) { transfer.copy(to, from, rows, copy.kind); });
}

void transfer(Context& context, Stream& stream, const BoxFill& fill, Blocking blocking) {
  Transfer transfer(context, stream, blocking);
  forEachSlice(fill, [&](Place to, Rows rows) {
    if (repeatsOneByte(fill)) {
      transfer.fill(to, byteOf(fill, 0), rows);
    } else {
      fillWithPattern(transfer, fill, to, rows);
    }
  });
}

}  // namespace smelt::runtime

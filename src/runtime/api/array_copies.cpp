// Copies to, from and between arrays. Each becomes copies of plain rows, which a graph can capture.
#include "runtime/api/entry.h"
#include "runtime/core/textures/arrays.h"

using namespace smelt::runtime;

namespace {

/// The stream of an Async call; none for the plain form.
using AsyncStream = std::optional<cudaStream_t>;

/// One end of a copy, as the program names it.
struct End {
  const void* pointer = nullptr;
  size_t pitch = 0;
  std::optional<cudaArray_const_t> array = std::nullopt;
  size_t byte = 0;
  size_t row = 0;
};

End inArray(cudaArray_const_t array, size_t byte, size_t row) {
  return {.array = array, .byte = byte, .row = row};
}

/// A place in rows of bytes. Plain memory is one endless row.
struct Cursor {
  const std::byte* start = nullptr;
  size_t pitch = 0;
  size_t width = SIZE_MAX;
  size_t height = SIZE_MAX;
  size_t byte = 0;
  size_t row = 0;
  bool isArray = false;

  void* pointer() const { return const_cast<std::byte*>(start) + row * pitch + byte; }
  size_t restOfRow() const { return width - byte; }
  size_t rest() const { return isArray ? (height - row) * width - byte : SIZE_MAX; }
  bool startsRowOf(size_t bytes) const { return !isArray || (byte == 0 && width == bytes); }

  void advance(size_t bytes) {
    row += (byte + bytes) / width;
    byte = (byte + bytes) % width;
  }
};

Cursor cursorAt(Context& context, const End& end, cudaMemcpyKind kind, bool isTarget) {
  if (!end.array) return {static_cast<const std::byte*>(end.pointer), end.pitch};
  require(allowsArray(kind, isTarget), cudaErrorInvalidMemcpyDirection);
  const Array array = context.part<Arrays>().find(*end.array);
  require(end.byte < array.rowBytes() && end.row < array.rows());
  return {array.texels, array.pitch(), array.rowBytes(), array.rows(), end.byte, end.row, true};
}

void copyRows(const Cursor& to, const Cursor& from, size_t width, size_t height,
              cudaMemcpyKind kind, AsyncStream stream) {
  const cudaError_t status = stream ? cudaMemcpy2DAsync(to.pointer(), to.pitch, from.pointer(),
                                                        from.pitch, width, height, kind, *stream)
                                    : cudaMemcpy2D(to.pointer(), to.pitch, from.pointer(),
                                                   from.pitch, width, height, kind);
  require(status == cudaSuccess, status);
}

cudaError_t copyRectangle(const End& to, const End& from, size_t width, size_t height,
                          cudaMemcpyKind kind, AsyncStream stream = std::nullopt) {
  return withContext([&](Context& context) {
    if (width == 0 || height == 0) return;
    const Cursor target = cursorAt(context, to, kind, /*isTarget=*/true);
    const Cursor source = cursorAt(context, from, kind, /*isTarget=*/false);
    for (const Cursor& end : {target, source})
      require(width <= end.restOfRow() && height <= end.height - end.row);
    copyRows(target, source, width, height, kind, stream);
  });
}

/// Copies bytes that run on from each row of an array into the next.
cudaError_t copyRun(const End& to, const End& from, size_t bytes, cudaMemcpyKind kind,
                    AsyncStream stream = std::nullopt) {
  return withContext([&](Context& context) {
    if (bytes == 0) return;
    Cursor target = cursorAt(context, to, kind, /*isTarget=*/true);
    Cursor source = cursorAt(context, from, kind, /*isTarget=*/false);
    require(bytes <= target.rest() && bytes <= source.rest());
    while (bytes > 0) {
      const size_t width = std::min({bytes, target.restOfRow(), source.restOfRow()});
      const size_t height =
          target.startsRowOf(width) && source.startsRowOf(width) ? bytes / width : 1;
      if (!target.isArray) target.pitch = width;
      if (!source.isArray) source.pitch = width;
      copyRows(target, source, width, height, kind, stream);
      target.advance(width * height);
      source.advance(width * height);
      bytes -= width * height;
    }
  });
}

}  // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t toByte, size_t toRow, const void* from,
                                size_t fromPitch, size_t width, size_t height,
                                cudaMemcpyKind kind) {
  return copyRectangle(inArray(to, toByte, toRow), {from, fromPitch}, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t toByte, size_t toRow, const void* from,
                                     size_t fromPitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRectangle(inArray(to, toByte, toRow), {from, fromPitch}, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t toPitch, cudaArray_const_t from, size_t fromByte,
                                  size_t fromRow, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copyRectangle({to, toPitch}, inArray(from, fromByte, fromRow), width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t toPitch, cudaArray_const_t from,
                                       size_t fromByte, size_t fromRow, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRectangle({to, toPitch}, inArray(from, fromByte, fromRow), width, height, kind,
                       stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toByte, size_t toRow,
                                     cudaArray_const_t from, size_t fromByte, size_t fromRow,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return copyRectangle(inArray(to, toByte, toRow), inArray(from, fromByte, fromRow), width, height,
                       kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t toByte, size_t toRow, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return copyRun(inArray(to, toByte, toRow), {from}, bytes, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t toByte, size_t toRow, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRun(inArray(to, toByte, toRow), {from}, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t fromByte, size_t fromRow,
                                size_t bytes, cudaMemcpyKind kind) {
  return copyRun({to}, inArray(from, fromByte, fromRow), bytes, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t fromByte,
                                     size_t fromRow, size_t bytes, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copyRun({to}, inArray(from, fromByte, fromRow), bytes, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toByte, size_t toRow,
                                   cudaArray_const_t from, size_t fromByte, size_t fromRow,
                                   size_t bytes, cudaMemcpyKind kind) {
  return copyRun(inArray(to, toByte, toRow), inArray(from, fromByte, fromRow), bytes, kind);
}

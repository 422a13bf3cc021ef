#include "runtime/core/transfer.h"

#include <algorithm>
#include <deque>

#include "runtime/support/arithmetic.h"
#include "runtime/support/copy_rows.h"
#include "runtime/support/steady_time.h"

namespace smelt::runtime {
namespace {

/// Ordinary host memory passes through pinned blocks of this size, so that the host fills or
/// empties one while the device copies the others.
constexpr uint64_t pieceBytes = mebibyte;
constexpr size_t piecesInFlight = 4;

/// Smaller work is not worth a batch of its own.
Start startFor(Rows rows) {
  return rows.width * rows.count > pieceBytes ? Start::IfIdle : Start::Lazily;
}

uint64_t spanOf(uint64_t pitch, Rows rows) {
  uint64_t span = 0;
  require(!__builtin_mul_overflow(pitch, rows.count - 1, &span) &&
          !__builtin_add_overflow(span, rows.width, &span));
  return span;
}

bool mayOverlap(Region first, Region second, Rows rows) {
  return first.buffer == second.buffer &&
         first.offset < second.offset + spanOf(second.pitch, rows) &&
         second.offset < first.offset + spanOf(first.pitch, rows);
}

Region packed(const Block& block, Rows rows) { return {block->buffer, block->offset, rows.width}; }

/// Calls `visit(row, column, piece)` to cover `rows`.
void forEachPiece(Rows rows, const auto& visit) {
  const uint64_t rowsPerPiece = std::max<uint64_t>(1, pieceBytes / rows.width);
  for (uint64_t row = 0; row < rows.count; row += rowsPerPiece) {
    for (uint64_t column = 0; column < rows.width; column += pieceBytes) {
      visit(row, column,
            Rows{std::min(pieceBytes, rows.width - column),
                 std::min(rowsPerPiece, rows.count - row)});
    }
  }
}

void checkKind(cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
}

Side sideOf(cudaMemcpyKind kind, cudaMemcpyKind otherDeviceKind) {
  if (kind == cudaMemcpyDefault) return Side::Unknown;
  return kind == cudaMemcpyDeviceToDevice || kind == otherDeviceKind ? Side::Device : Side::Host;
}

const char* nameOfCopy(const Location& to, const Location& from) {
  if (from.isOnDevice())
    return to.isOnDevice() ? "memcpy, device to device" : "memcpy, device to host";
  return to.isOnDevice() ? "memcpy, host to device" : "memcpy, host to host";
}

}  // namespace

void Transfer::copy(Place to, Place from, Rows rows, cudaMemcpyKind kind) {
  checkKind(kind);
  if (rows.width == 0 || rows.count == 0) return;
  const Location target = locate(to, rows, sideOf(kind, cudaMemcpyHostToDevice));
  const Location source = locate(from, rows, sideOf(kind, cudaMemcpyDeviceToHost));
  if (to.pitch == rows.width && from.pitch == rows.width) rows = {rows.width * rows.count, 1};
  nameActivity(nameOfCopy(target, source));

  if (target.isInBuffer() && source.isInBuffer()) {
    copyBetweenBuffers(target.region, source.region, rows);
    const bool touchesHost = !target.isOnDevice() || !source.isOnDevice();
    if (blocking_ == Blocking::Yes && touchesHost) context_.wait(stream_.last());
  } else if (source.isOnDevice()) {
    download(target, source.region, rows);
  } else if (target.isOnDevice()) {
    upload(target.region, source, rows);
  } else {
    copyOnHost(target, source, rows);
  }
}

void Transfer::fill(Place to, uint8_t value, Rows rows) {
  if (rows.width == 0 || rows.count == 0) return;
  const Location target = locate(to, rows, Side::Device);
  require(target.isInBuffer());
  if (to.pitch == rows.width) rows = {rows.width * rows.count, 1};
  nameActivity("memset");
  stream_.include(context_.queue().enqueue(
      [region = target.region, value, rows](Device& device) { device.fill(region, value, rows); },
      startFor(rows), loadOf(rows)));
  if (blocking_ == Blocking::Yes && !target.isOnDevice()) context_.wait(stream_.last());
}

void Transfer::checkCopy(Place to, Place from, Rows rows, cudaMemcpyKind kind) const {
  checkKind(kind);
  if (rows.width == 0 || rows.count == 0) return;
  locate(to, rows, sideOf(kind, cudaMemcpyHostToDevice));
  locate(from, rows, sideOf(kind, cudaMemcpyDeviceToHost));
}

void Transfer::checkFill(Place to, Rows rows) const {
  require(rows.width == 0 || rows.count == 0 || locate(to, rows, Side::Device).isInBuffer());
}

Location Transfer::locate(Place place, Rows rows, Side side) const {
  require(place.pointer != nullptr);
  Location location = context_.memory().locate(place.pointer, side);
  require(location.kind.has_value() || side != Side::Device);
  const bool fits = spanOf(place.pitch, rows) <= location.bytesLeft;
  // The program's own memory goes on after the part that it has registered.
  if (!fits && location.kind == AllocationKind::Registered && location.host == place.pointer) {
    location.region = {};
  } else {
    require(fits);
  }
  location.region.pitch = place.pitch;
  return location;
}

void Transfer::nameActivity(const char* name) {
  if (context_.trace()) activity_ = std::make_shared<Activity>(Activity{name, stream_.number()});
}

void Transfer::copyBetweenBuffers(Region to, Region from, Rows rows) {
  Block detour;
  if (mayOverlap(to, from, rows)) {
    detour = context_.memory().deviceHeap().allocate(rows.width * rows.count);
    enqueueCopy(packed(detour, rows), from, rows, Start::Lazily, detour);
    from = packed(detour, rows);
  }
  stream_.include(enqueueCopy(to, from, rows, startFor(rows), detour));
}

void Transfer::copyOnHost(const Location& to, const Location& from, Rows rows) {
  context_.wait(context_.queue().last());
  const int64_t start = activity_ ? steadyNanoseconds() : 0;
  copyRows(to.host, to.region.pitch, from.host, from.region.pitch, rows.width, rows.count);
  if (activity_) {
    const int64_t end = steadyNanoseconds();
    context_.trace()->addFromHost({activity_, rows.width * rows.count, start, end});
  }
}

void Transfer::upload(Region to, const Location& from, Rows rows) {
  Queue& queue = context_.queue();
  // Earlier work may yet write pinned or registered memory.
  if (from.kind) {
    context_.wait(queue.last());
  } else if (blocking_ == Blocking::Yes) {
    context_.wait(stream_.lastNoticeable());
  }
  const bool isLarge = rows.width * rows.count > pieceBytes;
  if (to.host() && (isLarge || queue.isComplete(queue.last()))) {
    copyOnHost({.region = to, .host = to.host()}, from, rows);
    return;
  }
  std::deque<Ticket> inFlight;
  forEachPiece(rows, [&](uint64_t row, uint64_t column, Rows piece) {
    if (inFlight.size() == piecesInFlight) {
      context_.wait(inFlight.front());
      inFlight.pop_front();
    }
    const Block block = context_.memory().hostHeap().allocate(piece.width * piece.count);
    copyRows(block->host(), piece.width, from.host + row * from.region.pitch + column,
             from.region.pitch, piece.width, piece.count);
    inFlight.push_back(enqueueCopy(to.advanced(row * to.pitch + column), packed(block, piece),
                                   piece, isLarge ? Start::Now : startFor(piece), block));
  });
  stream_.include(inFlight.back(), /*isNoticeable=*/false);
}

void Transfer::download(const Location& to, Region from, Rows rows) {
  if (from.host()) {
    copyOnHost(to, {.region = from, .host = from.host()}, rows);
    return;
  }
  struct Piece {
    Ticket ticket;
    Block block;
    std::byte* target;
    Rows rows;
  };
  std::deque<Piece> inFlight;
  const auto finishOldest = [&] {
    const Piece& piece = inFlight.front();
    context_.wait(piece.ticket);
    copyRows(piece.target, to.region.pitch, piece.block->host(), piece.rows.width, piece.rows.width,
             piece.rows.count);
    inFlight.pop_front();
  };
  forEachPiece(rows, [&](uint64_t row, uint64_t column, Rows piece) {
    if (inFlight.size() == piecesInFlight) finishOldest();
    const Block block = context_.memory().hostHeap().allocate(piece.width * piece.count);
    const Ticket ticket = enqueueCopy(
        packed(block, piece), from.advanced(row * from.pitch + column), piece, Start::Now, block);
    inFlight.push_back({ticket, block, to.host + row * to.region.pitch + column, piece});
  });
  while (!inFlight.empty()) finishOldest();
}

Ticket Transfer::enqueueCopy(Region to, Region from, Rows rows, Start start, Block kept) {
  return context_.queue().enqueue(
      [to, from, rows, kept = std::move(kept)](Device& device) { device.copy(to, from, rows); },
      start, loadOf(rows));
}

}  // namespace smelt::runtime

#include "runtime/core/transfer.h"

#include <algorithm>
#include <deque>

#include "runtime/support/arithmetic.h"
#include "runtime/support/copy_rows.h"
#include "runtime/support/steady_time.h"

namespace smelt::runtime {
namespace {

// Ordinary host memory passes through pinned blocks, so that each thread fills or empties one
// while the device copies others. An upload waits for the device only when it is this far ahead.
constexpr uint64_t uploadBytesInFlight = 4 * mebibyte;
constexpr size_t downloadPiecesInFlight = 2;

bool isLarge(Rows rows) { return rows.width * rows.count > mebibyte; }

/// Smaller work is not worth a batch of its own.
Start startFor(Rows rows) { return isLarge(rows) ? Start::IfIdle : Start::Lazily; }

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

void copyInHostMemory(std::byte* to, uint64_t toPitch, const std::byte* from, uint64_t fromPitch,
                      Rows rows) {
  if (!isLarge(rows) ||
      (to < from + spanOf(fromPitch, rows) && from < to + spanOf(toPitch, rows))) {
    copyRows(to, toPitch, from, fromPitch, rows.width, rows.count);
    return;
  }
  Pieces pieces(rows);
  pieces.shareOut([&] {
    while (const std::optional<Piece> piece = pieces.take()) {
      copyRows(to + piece->offsetIn(toPitch), toPitch, from + piece->offsetIn(fromPitch), fromPitch,
               piece->rows.width, piece->rows.count);
    }
  });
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
  // The runtime makes its own copies in streams that are neither numbered nor the default one.
  if (!context_.trace() || (stream_.number() == 0 && !stream_.isBlocking())) return;
  activity_ = std::make_shared<Activity>(Activity{name, stream_.number()});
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
  copyInHostMemory(to.host, to.region.pitch, from.host, from.region.pitch, rows);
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
  if (to.host() && (isLarge(rows) || queue.isComplete(queue.last()))) {
    copyOnHost({.region = to, .host = to.host()}, from, rows);
    return;
  }
  Pieces pieces(rows);
  const Start start = rows.width * rows.count > pieces.largestBytes() ? Start::Now : Start::Lazily;
  pieces.shareOut([&] { uploadPieces(to, from, pieces, start); });
}

void Transfer::uploadPieces(Region to, const Location& from, Pieces& pieces, Start start) {
  std::vector<Ticket> tickets;
  const size_t inFlight = uploadBytesInFlight / pieces.largestBytes();
  while (const std::optional<Piece> piece = pieces.take()) {
    if (tickets.size() >= inFlight) context_.wait(tickets[tickets.size() - inFlight]);
    const Rows rows = piece->rows;
    const Block block = context_.memory().hostHeap().allocate(rows.width * rows.count);
    copyRows(block->host(), rows.width, from.host + piece->offsetIn(from.region.pitch),
             from.region.pitch, rows.width, rows.count);
    tickets.push_back(enqueueCopy(to.advanced(piece->offsetIn(to.pitch)), packed(block, rows), rows,
                                  start, block));
    stream_.include(tickets.back(), /*isNoticeable=*/false);
  }
}

void Transfer::download(const Location& to, Region from, Rows rows) {
  if (from.host()) {
    copyOnHost(to, {.region = from, .host = from.host()}, rows);
    return;
  }
  // So that one thread waits for earlier work, and not several.
  if (isLarge(rows)) context_.wait(context_.queue().last());
  Pieces pieces(rows);
  pieces.shareOut([&] { downloadPieces(to, from, pieces); });
}

void Transfer::downloadPieces(const Location& to, Region from, Pieces& pieces) {
  struct Staged {
    Ticket ticket;
    Block block;
    Piece piece;
  };
  std::deque<Staged> inFlight;
  const auto finishOldest = [&] {
    const auto& [ticket, block, piece] = inFlight.front();
    context_.wait(ticket);
    copyRows(to.host + piece.offsetIn(to.region.pitch), to.region.pitch, block->host(),
             piece.rows.width, piece.rows.width, piece.rows.count);
    inFlight.pop_front();
  };
  while (const std::optional<Piece> piece = pieces.take()) {
    if (inFlight.size() == downloadPiecesInFlight) finishOldest();
    const Rows rows = piece->rows;
    const Block block = context_.memory().hostHeap().allocate(rows.width * rows.count);
    const Ticket ticket = enqueueCopy(
        packed(block, rows), from.advanced(piece->offsetIn(from.pitch)), rows, Start::Now, block);
    inFlight.push_back({ticket, block, *piece});
  }
  while (!inFlight.empty()) finishOldest();
}

Ticket Transfer::enqueueCopy(Region to, Region from, Rows rows, Start start, Block kept) {
  return context_.queue().enqueue(
      [to, from, rows, kept = std::move(kept)](Device& device) { device.copy(to, from, rows); },
      start, loadOf(rows));
}

}  // namespace smelt::runtime

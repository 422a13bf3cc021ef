#include "libs/mpi/staging.h"

#include <smelt/host_access.h>
#include <sys/mman.h>

#include <algorithm>
#include <span>

#include "libs/mpi/failure.h"

namespace smelt::mpi {
namespace {

void* pointerTo(uintptr_t address) { return reinterpret_cast<void*>(address); }

struct Place : SmeltHostView {
  void* pointer;

  explicit Place(uintptr_t at) : SmeltHostView(), pointer(pointerTo(at)) {
    check(smeltGetHostView(this, pointer));
  }

  bool isMoved() const { return address != pointer; }
  bool isOnDevice() const { return type == cudaMemoryTypeDevice || isMoved(); }
  bool isForKernels() const { return isOnDevice() || type == cudaMemoryTypeManaged; }
};

/// The places that decide a buffer's route. With MPI_BOTTOM a datatype holds whole addresses, which
/// may each lead anywhere.
std::vector<Place> probe(uintptr_t buffer, const Layout& layout, Run span) {
  std::vector<Place> places = {Place(buffer + span.offset), Place(buffer + span.end() - 1)};
  if (pointerTo(buffer) == MPI_BOTTOM) {
    for (const Run& run : runsOf(layout)) places.emplace_back(run.offset);
  }
  return places;
}

/// Pinned, unless the runs are a small part of a large span, as the face of a grid is. Then only
/// the pages that they touch are ever given memory.
std::shared_ptr<void> allocateMirror(const std::vector<Run>& runs, size_t span) {
  constexpr size_t largeSpan = 16 << 20;
  size_t used = 0;
  for (const Run& run : runs) used += run.bytes;
  void* memory = nullptr;
  if (span < largeSpan || span < 4 * used) {
    check(smeltBorrowPinned(&memory, span));
    return {memory, smeltReturnPinned};
  }
  memory =
      mmap(nullptr, span, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw Failure("the datatype's parts lie too far apart to be staged");
  return {memory, [span](void* pages) { munmap(pages, span); }};
}

/// How many of the first runs are equally long and equally far apart, like a matrix's rows.
size_t countRows(std::span<const Run> runs) {
  // A few runs may line up by chance, and lie in different allocations.
  constexpr size_t fewestRows = 8;
  if (runs.size() < fewestRows || runs[1].offset < runs[0].end()) return 1;
  const MPI_Aint pitch = runs[1].offset - runs[0].offset;
  size_t rows = 1;
  while (rows < runs.size() && runs[rows].bytes == runs[0].bytes &&
         runs[rows].offset - runs[rows - 1].offset == pitch) {
    ++rows;
  }
  return rows < fewestRows ? 1 : rows;
}

/// In a stream of its own, so that the program's streams and their captures are left alone.
void copyRuns(uintptr_t to, uintptr_t from, std::span<const Run> runs) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> owner(stream, cudaStreamDestroy);
  while (!runs.empty()) {
    const Run first = runs[0];
    const size_t rows = countRows(runs);
    const size_t pitch = rows == 1 ? first.bytes : runs[1].offset - first.offset;
    check(cudaMemcpy2DAsync(pointerTo(to + first.offset), pitch, pointerTo(from + first.offset),
                            pitch, first.bytes, rows, cudaMemcpyDefault, stream));
    runs = runs.subspan(rows);
  }
  check(cudaStreamSynchronize(stream));
}

std::vector<Run> firstBytes(const std::vector<Run>& runs, MPI_Count bytes) {
  std::vector<Run> first;
  for (const Run& run : runs) {
    if (bytes <= 0) break;
    first.push_back({run.offset, std::min<MPI_Aint>(run.bytes, bytes)});
    bytes -= run.bytes;
  }
  return first;
}

}  // namespace

const void* Staging::in(const void* buffer, const Layout& layout) {
  return add(buffer, layout, true, false);
}

void* Staging::out(void* buffer, const Layout& layout) { return add(buffer, layout, false, true); }

void* Staging::inOut(void* buffer, const Layout& layout) { return add(buffer, layout, true, true); }

void* Staging::add(const void* buffer, const Layout& layout, bool isRead, bool isWritten) {
  const auto base = reinterpret_cast<uintptr_t>(buffer);
  const std::optional<Run> span = buffer == MPI_IN_PLACE ? std::nullopt : spanOf(layout);
  if (!span) return pointerTo(base);

  const std::vector<Place> places = probe(base, layout, *span);
  usesDevice_ |= std::ranges::any_of(places, &Place::isForKernels);
  const Place& lowest = places.front();
  const bool fits = static_cast<size_t>(span->bytes) <= lowest.bytesLeft;
  if (!fits && lowest.isOnDevice() && !places[1].isOnDevice() && buffer != MPI_BOTTOM) {
    throw Failure("the buffer reaches beyond the end of its device allocation");
  }
  if (std::ranges::none_of(places, &Place::isMoved)) return pointerTo(base);
  if (lowest.isMoved() && lowest.address != nullptr && fits) {
    return pointerTo(reinterpret_cast<uintptr_t>(lowest.address) - span->offset);
  }

  std::vector<Run> runs = runsOf(layout);
  std::shared_ptr<void> memory = allocateMirror(runs, span->bytes);
  const uintptr_t host = reinterpret_cast<uintptr_t>(memory.get()) - span->offset;
  mirrors_.push_back({base, host, std::move(runs), std::move(memory), isRead, isWritten});
  return pointerTo(host);
}

bool Staging::writesBack() const { return std::ranges::any_of(mirrors_, &Mirror::isWritten); }

void Staging::load() const {
  // A staged copy would wait behind that work, so memory that is passed through must as well.
  if (usesDevice_) check(cudaDeviceSynchronize());
  for (const Mirror& mirror : mirrors_) {
    if (mirror.isRead) copyRuns(mirror.host, mirror.device, mirror.runs);
  }
}

void Staging::store(MPI_Count bytes) const {
  for (const Mirror& mirror : mirrors_) {
    if (mirror.isWritten) copyRuns(mirror.device, mirror.host, firstBytes(mirror.runs, bytes));
  }
}

MPI_Count bytesReceived(const MPI_Status& status) {
  int isCancelled = 0;
  MPI_Count bytes = 0;
  PMPI_Test_cancelled(&status, &isCancelled);
  if (!isCancelled) PMPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes;
}

bool isOnDevice(const void* buffer) {
  return Place(reinterpret_cast<uintptr_t>(buffer)).isOnDevice();
}

bool isOnDevice(const void* buffer, const Layout& layout) {
  const std::optional<Run> span = spanOf(layout);
  return span && std::ranges::any_of(probe(reinterpret_cast<uintptr_t>(buffer), layout, *span),
                                     &Place::isOnDevice);
}

}  // namespace smelt::mpi

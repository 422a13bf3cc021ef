// Shares out the iterations of loops, and sections. Clang numbers them from 0, in steps of 1.
#include <algorithm>

#include "openmp/team.h"

namespace smelt::openmp {
namespace {

struct Piece {
  uint64_t first = 0;
  uint64_t size = 0;
};

/// Clang's codes for schedules. Those of ordered loops are 32 more, and high bits hold modifiers.
enum Code : uint8_t { StaticChunked = 1, Static, Dynamic, Guided, Runtime, Automatic };
constexpr int32_t codeMask = 31;

Loop loopOf(int32_t code, uint64_t count, int64_t chunk) {
  code &= codeMask;
  omp_sched_t schedule = omp_sched_static;
  if (code == Static || code == Automatic) chunk = 0;
  if (code == Dynamic) schedule = omp_sched_dynamic;
  if (code == Guided) schedule = omp_sched_guided;
  if (code == Runtime) {
    schedule = self().settings.schedule;
    chunk = self().settings.chunk;
  }
  return {schedule, count, std::min<uint64_t>(std::max<int64_t>(chunk, 0), count)};
}

/// The next piece of a static schedule. With no chunk, each thread has only one.
Piece nextOwnPiece(Loop& loop, uint64_t number, uint64_t threads) {
  const uint64_t round = loop.piecesTaken++;
  if (loop.chunk != 0) {
    const uint64_t first = std::min((round * threads + number) * loop.chunk, loop.count);
    return {first, std::min(loop.chunk, loop.count - first)};
  }
  const uint64_t share = loop.count / threads;
  const uint64_t extra = loop.count % threads;
  return {number * share + std::min(number, extra), round == 0 ? share + (number < extra) : 0};
}

Piece nextSharedPiece(Loop& loop, Team& team) {
  const std::scoped_lock lock(team.mutex);
  const uint64_t first = loop.progress->handedOut;
  const uint64_t left = loop.count - first;
  const uint64_t least = loop.schedule == omp_sched_guided ? left / team.size() : 0;
  const uint64_t size = std::min(std::max({loop.chunk, least, uint64_t{1}}), left);
  loop.progress->handedOut += size;
  return {first, size};
}

/// The compiled code steps from a thread's first piece to its others by itself.
template <class Index, class Step>
void divide(int32_t code, int32_t* isLast, Index* first, Index* last, Step* stride, Step chunk) {
  const uint64_t number = self().number;
  const uint64_t threads = self().team->size();
  Loop loop = loopOf(code, *last + uint64_t{1}, chunk);
  const Piece piece = nextOwnPiece(loop, number, threads);
  *first = piece.first;
  *last = piece.first + piece.size - 1;
  *stride = loop.chunk != 0 ? std::min(loop.chunk * threads, loop.count) : loop.count;
  *isLast = loop.chunk != 0 ? (loop.count - 1) / loop.chunk % threads == number
                            : piece.size != 0 && piece.first + piece.size == loop.count;
}

void begin(int32_t code, uint64_t last, int64_t chunk) {
  Member& member = self();
  const std::scoped_lock lock(member.team->mutex);
  const std::shared_ptr<Progress> previous = member.loop.progress;
  if (!previous->nextLoop) previous->nextLoop = std::make_shared<Progress>();
  member.loop = loopOf(code, last + 1, chunk);
  member.loop.progress = previous->nextLoop;
}

template <class Index, class Step>
bool take(int32_t* isLast, Index* first, Index* last, Step* stride) {
  Member& member = self();
  Loop& loop = member.loop;
  const bool isShared = loop.schedule == omp_sched_dynamic || loop.schedule == omp_sched_guided;
  const Piece piece = isShared ? nextSharedPiece(loop, *member.team)
                               : nextOwnPiece(loop, member.number, member.team->size());
  if (piece.size == 0) return false;
  *first = loop.iteration = piece.first;
  *last = piece.first + piece.size - 1;
  *stride = 1;
  *isLast = piece.first + piece.size == loop.count;
  return true;
}

void awaitEarlierIterations() {
  self().team->await(self().loop.progress->finished, self().loop.iteration);
}

void finishOrderedIteration() {
  awaitEarlierIterations();
  self().team->increment(self().loop.progress->finished);
  ++self().loop.iteration;
}

}  // namespace
}  // namespace smelt::openmp

using namespace smelt::openmp;

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define SMELT_LOOP_CALLS(suffix, Index, Step)                                                     \
  void __kmpc_for_static_init_##suffix(Site, Caller, int32_t code, int32_t* isLast, Index* first, \
                                       Index* last, Step* stride, Step, Step chunk) {             \
    divide(code, isLast, first, last, stride, chunk);                                             \
  }                                                                                               \
  void __kmpc_dispatch_init_##suffix(Site, Caller, int32_t code, Index, Index last, Step,         \
                                     Step chunk) {                                                \
    begin(code, last, chunk);                                                                     \
  }                                                                                               \
  int32_t __kmpc_dispatch_next_##suffix(Site, Caller, int32_t* isLast, Index* first, Index* last, \
                                        Step* stride) {                                           \
    return take(isLast, first, last, stride);                                                     \
  }                                                                                               \
  void __kmpc_dispatch_fini_##suffix(Site, Caller) { finishOrderedIteration(); }

extern "C" {

SMELT_LOOP_CALLS(4, int32_t, int32_t)
SMELT_LOOP_CALLS(4u, uint32_t, int32_t)
SMELT_LOOP_CALLS(8, int64_t, int64_t)
SMELT_LOOP_CALLS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(Site, Caller) {}
void __kmpc_dispatch_deinit(Site, Caller) {}
void __kmpc_ordered(Site, Caller) { awaitEarlierIterations(); }
void __kmpc_end_ordered(Site, Caller) {}

void omp_set_schedule(omp_sched_t kind, int chunk) {
  self().settings.schedule = kind;
  self().settings.chunk = chunk;
}

void omp_get_schedule(omp_sched_t* kind, int* chunk) {
  *kind = self().settings.schedule;
  *chunk = self().settings.chunk;
}
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

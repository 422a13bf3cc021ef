// Barriers, reductions, locks, and blocks that only one thread runs.
#include <atomic>
#include <map>

#include "openmp/team.h"

namespace smelt::openmp {
namespace {

struct NestedMutex {
  std::recursive_mutex mutex;
  int depth = 0;
};

std::mutex& mutexOf(omp_lock_t* lock) { return *static_cast<std::mutex*>(lock->mutex); }
NestedMutex& mutexOf(omp_nest_lock_t* lock) { return *static_cast<NestedMutex*>(lock->mutex); }

std::mutex& criticalSection(const void* name) {
  static auto* const mutex = new std::mutex;
  static auto* const sections = new std::map<const void*, std::mutex>;
  const std::scoped_lock lock(*mutex);
  return (*sections)[name];
}

/// Threads add their parts in order of number, so a sum of floats is the same on every run.
/// The result tells the compiled code to add with no atomic operation.
int32_t awaitTurnToReduce() {
  Member& member = self();
  Team& team = *member.team;
  team.await(team.reductions, member.reductions++ * team.size() + member.number);
  return 1;
}

void endTurnToReduce() { self().team->increment(self().team->reductions); }

}  // namespace
}  // namespace smelt::openmp

using namespace smelt::openmp;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void __kmpc_barrier(Site, Caller) { self().team->barrier(); }
void __kmpc_flush(Site) { std::atomic_thread_fence(std::memory_order_seq_cst); }

int32_t __kmpc_master(Site, Caller) { return self().number == 0; }
void __kmpc_end_master(Site, Caller) {}
int32_t __kmpc_masked(Site, Caller, int32_t number) { return self().number == number; }
void __kmpc_end_masked(Site, Caller) {}

int32_t __kmpc_single(Site, Caller) {
  Member& member = self();
  const std::scoped_lock lock(member.team->mutex);
  const bool isFirst = member.singles++ == member.team->singles;
  if (isFirst) ++member.team->singles;
  return isFirst;
}

void __kmpc_end_single(Site, Caller) {}

void __kmpc_copyprivate(Site, Caller, size_t /*bytes*/, void* own, void (*copy)(void*, void*),
                        int32_t isSource) {
  Team& team = *self().team;
  if (isSource != 0) team.broadcast = own;
  team.barrier();
  if (isSource == 0) copy(own, team.broadcast);
  team.barrier();
}

void __kmpc_critical(Site, Caller, void* name) { criticalSection(name).lock(); }
void __kmpc_end_critical(Site, Caller, void* name) { criticalSection(name).unlock(); }

int32_t __kmpc_reduce_nowait(Site, Caller, int32_t, size_t, void*, void*, void*) {
  return awaitTurnToReduce();
}

int32_t __kmpc_reduce(Site, Caller, int32_t, size_t, void*, void*, void*) {
  return awaitTurnToReduce();
}

void __kmpc_end_reduce_nowait(Site, Caller, void*) { endTurnToReduce(); }

void __kmpc_end_reduce(Site, Caller, void*) {
  endTurnToReduce();
  self().team->barrier();
}

void omp_init_lock(omp_lock_t* lock) { lock->mutex = new std::mutex; }
void omp_destroy_lock(omp_lock_t* lock) { delete &mutexOf(lock); }
void omp_set_lock(omp_lock_t* lock) { mutexOf(lock).lock(); }
void omp_unset_lock(omp_lock_t* lock) { mutexOf(lock).unlock(); }
int omp_test_lock(omp_lock_t* lock) { return mutexOf(lock).try_lock(); }

void omp_init_nest_lock(omp_nest_lock_t* lock) { lock->mutex = new NestedMutex; }
void omp_destroy_nest_lock(omp_nest_lock_t* lock) { delete &mutexOf(lock); }

void omp_set_nest_lock(omp_nest_lock_t* lock) {
  mutexOf(lock).mutex.lock();
  ++mutexOf(lock).depth;
}

void omp_unset_nest_lock(omp_nest_lock_t* lock) {
  --mutexOf(lock).depth;
  mutexOf(lock).mutex.unlock();
}

int omp_test_nest_lock(omp_nest_lock_t* lock) {
  return mutexOf(lock).mutex.try_lock() ? ++mutexOf(lock).depth : 0;
}
}
// NOLINTEND(readability-identifier-naming)

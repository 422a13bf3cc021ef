// Apple's Clang understands OpenMP's pragmas, but comes without the library that they call. This
// folder stands in for that library, LLVM's libomp, under the same names.
#pragma once

#include <omp.h>

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

namespace smelt::openmp {

/// Where a pragma is in the source, and which thread calls. Most calls start with these; none
/// needs them.
using Site = const void*;
using Caller = int32_t;

/// What a thread hands on to the teams that it starts.
struct Settings {
  int threads = 1;
  bool allowsTeams = true;
  omp_sched_t schedule = omp_sched_static;  ///< For schedule(runtime).
  int chunk = 0;
};

/// The threads of a parallel region.
class Team {
 public:
  explicit Team(int size) : size_(size) {}
  int size() const { return size_; }

  void barrier();

  /// Waits until one of the team's counters has this value.
  void await(const uint64_t& counter, uint64_t value);
  void increment(uint64_t& counter);

  std::mutex mutex;  ///< Guards the counters, and those of the team's loops.
  uint64_t singles = 0;
  uint64_t reductions = 0;
  void* broadcast = nullptr;

 private:
  int size_;
  uint64_t arrivals_ = 0;
  std::condition_variable changed_;
};

/// How far a team is with a loop. With `nowait`, some threads may be several loops ahead.
struct Progress {
  uint64_t handedOut = 0;
  uint64_t finished = 0;  ///< Counted only in an ordered loop.
  std::shared_ptr<Progress> nextLoop;
};

/// One thread's view of a loop whose iterations it asks for piece by piece.
struct Loop {
  omp_sched_t schedule = omp_sched_static;
  uint64_t count = 0;
  uint64_t chunk = 0;
  uint64_t piecesTaken = 0;
  uint64_t iteration = 0;
  std::shared_ptr<Progress> progress = nullptr;
};

/// A thread in a team.
struct Member {
  std::shared_ptr<Team> team;
  int number = 0;
  int level = 0;
  bool isInParallel = false;  ///< This team, or one around it, has several threads.
  Settings settings;
  Loop loop;
  uint64_t singles = 0;
  uint64_t reductions = 0;
  int requestedThreads = 0;  ///< By the num_threads clause of the region that is about to start.
  Member* outer = nullptr;
};

/// The calling thread, in its innermost team.
Member& self();

}  // namespace smelt::openmp

// Decides which lanes of a threadgroup run next.
#include <algorithm>
#include <bit>
#include <thread>

#include "shader/runner/worker.h"

namespace standin::shader {
namespace {

// A SIMD group gives way to the others when it seems to spin, and in any case now and then.
constexpr unsigned idleTurnsPerSlice = 8;
constexpr unsigned turnsPerSlice = 4096;

template <typename Action>
void forEachLane(uint32_t lanes, Action action) {
  for (; lanes != 0; lanes &= lanes - 1) action(std::countr_zero(lanes));
}

std::strong_ordering compare(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
}

bool isSamePlace(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  return std::ranges::equal(a, b, [](uint64_t x, uint64_t y) { return x >> 32 == y >> 32; });
}

}  // namespace

void Worker::schedule() {
  do {
    for (bool unfinished = true; unfinished && !job_->failed;) {
      unfinished = false;
      for (SimdGroup& group : groups_) unfinished |= advance(group);
    }
  } while (!job_->failed && releaseBarrier());
}

// Returns whether the group has more to do before the next barrier.
bool Worker::advance(SimdGroup& group) {
  if (group.ready != 0 && !job_->failed) runLanes(group, std::exchange(group.ready, 0));
  for (unsigned turns = 0, idleTurns = 0; group.waiting != 0 && !job_->failed;) {
    const Thread* first = &group.lanes[std::countr_zero(group.waiting)];
    uint32_t active = 0;
    forEachLane(group.waiting, [&](int lane) {
      const auto order = compare(group.lanes[lane].position(), first->position());
      if (order < 0) {
        first = &group.lanes[lane];
        active = 0;
      }
      if (order <= 0) active |= 1U << lane;
    });
    if (first->wait == Wait::Join) {
      gather(group, active);
    } else {
      idleTurns = std::exchange(sawNews_, false) ? 0 : idleTurns + 1;
      if (idleTurns > idleTurnsPerSlice || ++turns > turnsPerSlice) return true;
    }
    group.waiting &= ~active;
    runLanes(group, active);
  }
  return false;
}

void Worker::gather(const SimdGroup& group, uint32_t lanes) {
  const Thread& first = group.lanes[std::countr_zero(lanes)];
  simd_.values.fill(0xfbfb0000 | random());
  simd_.active = lanes;
  simd_.anyBits = 0;
  forEachLane(lanes, [&](int lane) {
    const Thread& thread = group.lanes[lane];
    simd_.values[lane] = thread.value;
    simd_.anyBits |= thread.value;
    if (thread.uniform != first.uniform) {
      report("an operand that must be uniform differs between lanes", thread.line, thread.index);
    }
  });
}

// Returns whether any thread was waiting.
bool Worker::releaseBarrier() {
  const Thread* first = nullptr;
  for (SimdGroup& group : groups_) {
    const Thread* leader = nullptr;
    forEachLane(group.atBarrier, [&](int lane) {
      const Thread& thread = group.lanes[lane];
      if (first == nullptr) first = &thread;
      if (leader == nullptr) leader = &thread;
      if (compare(thread.position(), leader->position()) != 0 ||
          (&thread == leader && !isSamePlace(thread.position(), first->position()))) {
        report("threads wait at different barriers, or in different iterations: one is at line " +
                   std::to_string(first->line),
               thread.line, thread.index);
      }
    });
    group.ready = std::exchange(group.atBarrier, 0);
  }
  return first != nullptr;
}

void Worker::wait(Wait kind) {
  running_->wait = kind;
  (kind == Wait::Barrier ? group_->atBarrier : group_->waiting) |= 1U << simd_.lane;
  switchToNextLane(running_->context);
}

uint64_t* Worker::enter(uint32_t steps, uint32_t line) {
  Thread& thread = *running_;
  if (thread.depth + steps > thread.steps.size()) fault("calls and loops nest too deeply", line);
  if (line != 0) thread.line = line;
  return &thread.steps[std::exchange(thread.depth, thread.depth + steps)];
}

const SimdValues* Worker::join(uint32_t value, uint32_t uniform) {
  running_->value = value;
  running_->uniform = uniform;
  wait(Wait::Join);
  return &simd_;
}

void Worker::takeTurn() { wait(Wait::Turn); }

void Worker::barrier() { wait(Wait::Barrier); }

void Worker::observe(uint64_t address, const std::byte* host, uint64_t bytes) {
  uint64_t value = 0;
  if (bytes == sizeof(uint32_t)) {
    std::memcpy(&value, host, sizeof(uint32_t));
  } else {
    std::memcpy(&value, host, std::min<uint64_t>(bytes, sizeof value));
  }
  const uint32_t hash = (address * 0x9e3779b97f4a7c15 + value) * 0xd1342543de82ef95 >> 32;
  Thread& thread = *running_;
  if (std::ranges::count(thread.seen, hash) == 0) {
    thread.seen[thread.seenCount++ % thread.seen.size()] = hash;
    sawNews_ = true;
    if (std::exchange(idleReads_, 0) >= Watchdog::readsPerReport) job_->watchdog->progressed();
    return;
  }
  if (++idleReads_ % Watchdog::readsPerReport != 0) return;
  if (idleReads_ == Watchdog::readsPerReport) job_->watchdog->progressed();
  if (job_->watchdog->stalled(index_)) {
    fault(
        "the dispatch hangs: a thread spins on a lane of its own SIMD group, on a threadgroup "
        "that has not started, or on stale data",
        thread.line);
  }
  std::this_thread::yield();
}

}  // namespace standin::shader

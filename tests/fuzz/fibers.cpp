// macOS declares the functions of <ucontext.h> only on request.
#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#endif

#include "fibers.h"

#include <ucontext.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace oracle {

Index threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr unsigned warpSize = 32;
constexpr unsigned mostThreads = 128;

enum class State : uint8_t { Ready, AtBarrier, AtWarpOperation, Ended };

struct Fiber {
  ucontext_t context;
  State state;
  int place;  ///< Which barrier, or which operation.
  unsigned mask;
  uint64_t value;
  Lanes gathered;
};

const bool isBackwards = std::getenv("ORACLE_BACKWARDS") != nullptr;
std::array<Fiber, mostThreads> fibers;
alignas(16) std::array<std::array<char, 65536>, mostThreads> stacks;
ucontext_t scheduler;
unsigned threadCount;
unsigned running;
int votes;
std::vector<unsigned char> shared;
void (*threadBody)(void*);
void* threadArgument;

[[noreturn]] void fail(const char* reason) {
  std::fprintf(stderr, "the kernel is not well defined: %s\n", reason);
  std::abort();
}

unsigned inOrder(unsigned number, unsigned count) {
  return isBackwards ? count - 1 - number : number;
}

void wait(State state, int place, uint64_t value) {
  Fiber& self = fibers[running];
  self.state = state;
  self.place = place;
  self.value = value;
  swapcontext(&self.context, &scheduler);
}

void runThread() {
  threadBody(threadArgument);
  fibers[running].state = State::Ended;
}

/// Releases a lane and those that wait with it, if no other is still to come.
void completeWarpOperation(unsigned rank) {
  const Fiber& waiting = fibers[rank];
  if (waiting.state != State::AtWarpOperation) return;
  const unsigned first = rank - (rank % warpSize);
  Lanes lanes = {};
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    lanes.values[lane] = isBackwards ? 0x4123456741234567 : 0x4076543240765432;
    if ((waiting.mask >> lane & 1) == 0 || first + lane >= threadCount) continue;
    const Fiber& other = fibers[first + lane];
    if (other.state == State::Ended) continue;
    if (other.state != waiting.state || other.place != waiting.place || other.mask != waiting.mask)
      return;
    lanes.present |= 1U << lane;
    lanes.values[lane] = other.value;
  }
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    if ((lanes.present >> lane & 1) == 0) continue;
    fibers[first + lane].gathered = lanes;
    fibers[first + lane].state = State::Ready;
  }
}

/// Always taking the first that is ready lets one warp run as far ahead of the rest as it may.
bool resumeFirstReady() {
  for (unsigned number = 0; number < threadCount; ++number) {
    running = inOrder(number, threadCount);
    if (fibers[running].state != State::Ready) continue;
    threadIdx = {.x = running % blockDim.x,
                 .y = running / blockDim.x % blockDim.y,
                 .z = running / blockDim.x / blockDim.y};
    swapcontext(&scheduler, &fibers[running].context);
    completeWarpOperation(running);
    if (fibers[running].state == State::Ended) {
      for (unsigned rank = running - lane(); rank < threadCount; ++rank)
        completeWarpOperation(rank);
    }
    return true;
  }
  return false;
}

/// For when no thread can run. Returns whether any is left.
bool completeBarrier() {
  const Fiber* first = nullptr;
  votes = 0;
  for (unsigned rank = 0; rank < threadCount; ++rank) {
    Fiber& fiber = fibers[rank];
    if (fiber.state == State::Ended) continue;
    if (fiber.state != State::AtBarrier) fail("a mask names a lane that never comes");
    if (first == nullptr) first = &fiber;
    if (fiber.place != first->place) fail("threads wait at different barriers");
    votes += static_cast<int>(fiber.value);
    fiber.state = State::Ready;
  }
  return first != nullptr;
}

void runBlock() {
  for (unsigned rank = 0; rank < threadCount; ++rank) {
    Fiber& fiber = fibers[rank];
    getcontext(&fiber.context);
    fiber.context.uc_stack.ss_sp = stacks[rank].data();
    fiber.context.uc_stack.ss_size = stacks[rank].size();
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, runThread, 0);
    fiber.state = State::Ready;
  }
  while (resumeFirstReady() || completeBarrier()) continue;
}

}  // namespace

unsigned lane() { return running % warpSize; }

unsigned char* dynamicShared() { return shared.data(); }

int barrier(int place, bool vote) {
  wait(State::AtBarrier, place, vote ? 1 : 0);
  return votes;
}

const Lanes& gather(int operation, unsigned mask, uint64_t value) {
  if ((mask >> lane() & 1) == 0) fail("a mask lacks the lane that gives it");
  fibers[running].mask = mask;
  wait(State::AtWarpOperation, operation, value);
  return fibers[running].gathered;
}

void runGrid(unsigned blocks, Index block, unsigned sharedBytesPerThread, void (*thread)(void*),
             void* argument) {
  gridDim = {.x = blocks, .y = 1, .z = 1};
  blockDim = block;
  threadCount = block.x * block.y * block.z;
  if (threadCount > mostThreads) fail("the block is too large");
  threadBody = thread;
  threadArgument = argument;
  for (unsigned number = 0; number < blocks; ++number) {
    blockIdx = {.x = inOrder(number, blocks), .y = 0, .z = 0};
    shared =
        std::vector<unsigned char>(size_t{threadCount} * sharedBytesPerThread, isBackwards ? 1 : 2);
    runBlock();
  }
}

}  // namespace oracle

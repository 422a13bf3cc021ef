// Runs a grid on the host, with a fiber for each thread. It aborts at a barrier or a warp operation
// that CUDA leaves undefined.
//
// The variable ORACLE_BACKWARDS reverses the order in which blocks and threads run, and changes
// what a lane reads from an absent one. A well-defined kernel gives the same result either way.
#pragma once

#include <stdint.h>

namespace oracle {

struct Index {
  unsigned x, y, z;
};

extern Index threadIdx, blockIdx, blockDim, gridDim;

unsigned lane();
unsigned char* dynamicShared();

/// Waits for all threads of the block that have not ended, and counts their votes.
int barrier(int place, bool vote);

struct Lanes {
  unsigned present;
  uint64_t values[32];
};

/// Waits until each lane of the mask has come to the same operation, or has ended.
const Lanes& gather(int operation, unsigned mask, uint64_t value);

void runGrid(unsigned blocks, Index block, unsigned sharedBytesPerThread, void (*thread)(void*),
             void* argument);

template <class Thread>
void runGrid(unsigned blocks, Index block, unsigned sharedBytesPerThread, Thread& thread) {
  const auto call = [](void* closure) { (*static_cast<Thread*>(closure))(); };
  runGrid(blocks, block, sharedBytesPerThread, call, &thread);
}

}  // namespace oracle

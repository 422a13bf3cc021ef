#include "runtime/core/grid_phases.h"

#include <cstring>

#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

/// Phases go in growing runs: asking whether more are needed costs as much as a few idle ones.
constexpr uint32_t firstRun = 4;
constexpr uint32_t longestRun = 128;

uint64_t stateBytes(const image::Kernel& kernel, const LaunchShape& shape, uint64_t blocks) {
  const uint64_t perBlock = kernel.gridBytesPerBlock + roundUp(shape.dynamicSharedBytes, 16) +
                            (blocksIn(shape.block) * kernel.gridBytesPerThread);
  uint64_t bytes = 0;
  require(!__builtin_mul_overflow(perBlock, blocks, &bytes) && bytes < INT64_MAX,
          cudaErrorMemoryAllocation);
  return image::gridStateHeaderBytes + bytes;
}

uint32_t lastPhaseNeeded(Context& context, const Block& state) {
  uint32_t phase = 0;
  const Block copy = context.memory().hostHeap().allocate(sizeof phase);
  context.wait(context.queue().enqueue(
      [state, copy](Device& device) { device.copy(*copy, *state, {sizeof phase}); }, Start::Now));
  std::memcpy(&phase, copy->host(), sizeof phase);
  return phase;
}

/// Calls `dispatch` with the number of each phase.
void runUntilDone(Context& context, const Block& state, const auto& dispatch) {
  context.queue().enqueue(
      [state](Device& device) { device.fill(*state, 0, {image::gridStateHeaderBytes}); },
      Start::Lazily);
  uint32_t number = 0;
  uint32_t run = firstRun;
  do {
    for (const uint32_t end = number + run; number != end; ++number) dispatch(number);
    run = std::min(2 * run, longestRun);
  } while (lastPhaseNeeded(context, state) == number);
}

}  // namespace

void runGridPhases(Context& context, const image::Kernel& kernel, const LaunchShape& shape,
                   const DispatchPhase& dispatch) {
  Slice part = {.size = shape.grid};
  const uint32_t width = kernel.runsInWindows ? image::windowBlocks : shape.grid[0];
  part.size[0] = std::min(width, shape.grid[0]);
  const Block state =
      context.memory().deviceHeap().allocate(stateBytes(kernel, shape, blocksIn(part.size)));
  const auto runPhase = [&](uint32_t number) {
    dispatch({state->address(), number, static_cast<uint32_t>(shape.dynamicSharedBytes)}, part,
             state);
  };
  for (; part.first[0] < shape.grid[0]; part.first[0] += part.size[0]) {
    part.size[0] = std::min(width, shape.grid[0] - part.first[0]);
    if (kernel.gridPhases == 0) runUntilDone(context, state, runPhase);
    for (uint32_t number = 0; number < kernel.gridPhases; ++number) runPhase(number);
  }
}

}  // namespace smelt::runtime

#include "runtime/core/grid_phases.h"

#include <cstring>

#include "runtime/core/grid_slicer.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

/// Phases go in growing runs: asking whether more are needed costs as much as a few idle ones.
constexpr uint32_t firstRun = 4;
constexpr uint32_t longestRun = 128;

uint64_t stateBytes(const image::Kernel& kernel, const LaunchShape& shape) {
  const uint64_t perBlock = kernel.gridBytesPerBlock + roundUp(shape.dynamicSharedBytes, 16) +
                            (blocksIn(shape.block) * kernel.gridBytesPerThread);
  uint64_t bytes = 0;
  require(!__builtin_mul_overflow(perBlock, blocksIn(shape.grid), &bytes) && bytes < INT64_MAX,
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

}  // namespace

void runGridPhases(Context& context, const image::Kernel& kernel, const LaunchShape& shape,
                   const std::function<void(const image::GridPhase&)>& dispatch) {
  const uint64_t bytes = stateBytes(kernel, shape);
  const Block state = context.memory().deviceHeap().allocate(bytes);
  context.queue().enqueue([state, bytes](Device& device) { device.fill(*state, 0, {bytes}); },
                          Start::Lazily, {.bytes = bytes});
  image::GridPhase phase = {.state = state->address(),
                            .dynamicSharedBytes = static_cast<uint32_t>(shape.dynamicSharedBytes)};
  uint32_t run = firstRun;
  do {
    for (const uint32_t end = phase.number + run; phase.number != end; ++phase.number)
      dispatch(phase);
    run = std::min(2 * run, longestRun);
  } while (lastPhaseNeeded(context, state) == phase.number);
}

}  // namespace smelt::runtime

// What the routines that the compiler calls have in common.
#pragma once

#include "device/math/number.h"
#include "image/launch_abi.h"

extern "C" {
__attribute__((device, const, nothrow)) smelt::image::LogHeader* __smelt_log_address();
__attribute__((device, const, nothrow, nomerge)) unsigned __smelt_pipeline_constant(
    smelt::image::PipelineConstant which);
}

namespace smelt {

inline constexpr unsigned warpSize = 32;

INLINE unsigned laneOfThread() { return __smelt_thread_rank() % warpSize; }
INLINE unsigned firstRankOfWarp() { return __smelt_thread_rank() - laneOfThread(); }

/// Fewer than 32 only in a block's last warp.
INLINE unsigned lanesInWarp() {
  const unsigned rest =
      __smelt_pipeline_constant(image::PipelineConstant::ThreadsPerBlock) - firstRankOfWarp();
  return rest < warpSize ? rest : warpSize;
}

}  // namespace smelt

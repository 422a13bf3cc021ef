#pragma once

#include "runtime/core/grid_slicer.h"
#include "runtime/core/launch.h"

namespace smelt::runtime {

/// The commands that it queues must keep `state`, which the phase points to.
using DispatchPhase = std::function<void(const image::GridPhase&, Slice, const Block& state)>;

/// Runs a kernel that synchronises its grid, by calling `dispatch` for each phase of each part of
/// the grid. If only the device knows how many phases there are, this returns when it has finished.
void runGridPhases(Context& context, const image::Kernel& kernel, const LaunchShape& shape,
                   const DispatchPhase& dispatch);

}  // namespace smelt::runtime

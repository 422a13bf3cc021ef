#pragma once

#include "runtime/core/launch.h"

namespace smelt::runtime {

/// Runs a kernel that synchronises its grid, by calling `dispatch` for each phase. Only the device
/// knows how many there are, so this returns when the kernel has finished.
void runGridPhases(Context& context, const image::Kernel& kernel, const LaunchShape& shape,
                   const std::function<void(const image::GridPhase&)>& dispatch);

}  // namespace smelt::runtime

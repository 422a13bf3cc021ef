#pragma once

#include "runtime/core/context.h"

namespace smelt::runtime {

struct LaunchShape {
  Dimensions grid{};
  Dimensions block{};
  uint64_t dynamicSharedBytes = 0;
};

/// A launch of this many threads does not wait for company while the device is idle.
inline constexpr uint32_t threadsWorthABatch = 1 << 20;

/// Throws unless CUDA allows the shape. `bound` is that of __launch_bounds__, or 0.
void checkShape(const LaunchShape& shape, uint32_t bound, uint64_t maxDynamicSharedBytes);

/// Throws what a launch of this shape would.
void checkLaunch(const Function& function, const LaunchShape& shape, const DeviceInfo& info);

/// `arguments` points to each of the kernel's arguments.
void launch(Context& context, Stream& stream, Function& function, const LaunchShape& shape,
            void* const* arguments);

}  // namespace smelt::runtime

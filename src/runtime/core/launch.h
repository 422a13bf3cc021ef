#pragma once

#include "runtime/core/context.h"

namespace smelt::runtime {

struct LaunchShape {
  Dimensions grid{};
  Dimensions block{};
  uint64_t dynamicSharedBytes = 0;
};

/// Throws what a launch of this shape would.
void checkLaunch(const Function& function, const LaunchShape& shape, const DeviceInfo& info);

/// `arguments` points to each of the kernel's arguments.
void launch(Context& context, Stream& stream, Function& function, const LaunchShape& shape,
            void* const* arguments);

}  // namespace smelt::runtime

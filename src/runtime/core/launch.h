#pragma once

#include "runtime/core/context.h"

namespace smelt::runtime {

struct LaunchShape {
  Dimensions grid{};
  Dimensions block{};
  uint64_t dynamicSharedBytes = 0;
};

/// `arguments` points to each of the kernel's arguments.
void launch(Context& context, Stream& stream, Function& function, const LaunchShape& shape,
            void* const* arguments);

}  // namespace smelt::runtime

#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime::vulkan {

/// Usable devices first; of those, discrete GPUs first and software last.
Adapters findAdapters();

}  // namespace smelt::runtime::vulkan

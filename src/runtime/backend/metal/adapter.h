#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime::metal {

/// The GPUs that Metal lists.
Adapters findAdapters();

}  // namespace smelt::runtime::metal

#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime::cpu {

/// The host's processor, as one device.
Adapters findAdapters();

}  // namespace smelt::runtime::cpu

// The whole backend, on a system without Metal.
#include "runtime/backend/metal/adapter.h"

namespace smelt::runtime::metal {

Adapters findAdapters() { return {}; }

}  // namespace smelt::runtime::metal

// Which device a program runs on.
#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime {

/// A backend's devices, looked for on the first call.
const Adapters& adaptersOf(const Backend& backend);

/// The first usable hardware device of the best backend, or the one that SMELT_BACKEND and
/// SMELT_DEVICE name. Fails loudly if there is none.
const Adapter& chosenAdapter();

}  // namespace smelt::runtime

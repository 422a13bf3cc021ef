// The life of the process's one context.
#pragma once

#include <memory>

#include "runtime/core/context.h"

namespace smelt::runtime {

/// Opens the device if need be. Throws if the device has failed, or the process is exiting.
std::shared_ptr<Context> currentContext();

/// Null if the device is not open, or the process is exiting.
std::shared_ptr<Context> existingContext();

/// Closes the device once no call is using it.
void resetContext();

/// Whether the runtime's exit handler has run.
bool isExiting();

}  // namespace smelt::runtime

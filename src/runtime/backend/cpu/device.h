#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime::cpu {

std::unique_ptr<Device> openDevice(uint32_t threads);

}  // namespace smelt::runtime::cpu

// The kernel that carries out a RowPlan, in SPIR-V that any driver takes.
#pragma once

#include "runtime/backend/row_plan.h"

namespace smelt::runtime::vulkan {

image::Kernel rowKernel(uint32_t unitBytes, bool copies);

}  // namespace smelt::runtime::vulkan

// NVIDIA's driver puts a fence after a barrier that orders device memory. nvcc has none there,
// since the barrier itself orders a block's accesses on that hardware. This spares the fence where
// no store to device memory can have come before.
#pragma once

#include "compiler/shader/ir.h"

namespace smelt::shader {

void lightenBarriers(Function& kernel);

}  // namespace smelt::shader

#pragma once

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// Keeps the kernel's shared memory in its block's slot of the workspace, where any amount fits.
void moveSharedToWorkspace(Function& kernel);

}  // namespace smelt::shader

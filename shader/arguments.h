#pragma once

#include "compiler/shader/ir.h"
#include "image/image.h"

namespace smelt::shader {

/// Records in `code` what the kernel reads of its argument block.
void describeArguments(const Function& kernel, image::Code& code);

}  // namespace smelt::shader

#pragma once

#include "compiler/shader/ir.h"
#include "image/image.h"

namespace smelt::msl {

/// Prints a kernel, and the functions that it calls, as Metal Shading Language 3.2.
void emit(const shader::Function& kernel, image::Code& code);

}  // namespace smelt::msl

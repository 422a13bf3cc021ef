#pragma once

#include "compiler/lower/target.h"
#include "compiler/shader/ir.h"
#include "image/image.h"

namespace smelt::spirv {

/// Writes `kernel`, with what it calls, to `code` as one module, and adds what that needs of a
/// device. shader::describeArguments must have filled in `code`.
void emit(const shader::Function& kernel, const lower::Target& target, image::Code& code);

}  // namespace smelt::spirv

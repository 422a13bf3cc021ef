#pragma once

#include "compiler/emit/spirv/body.h"

namespace smelt::spirv {

/// Emits an instruction whose result depends on its operands alone.
Id emitArithmetic(Body& body, const shader::Instruction& instruction);

}  // namespace smelt::spirv

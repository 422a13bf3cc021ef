#pragma once

#include "compiler/emit/spirv/body.h"

namespace smelt::spirv {

/// Op::MultiplyMatrices, on cooperative matrices.
Id emitMatrixProduct(Body& body, const shader::Instruction& product);

}  // namespace smelt::spirv

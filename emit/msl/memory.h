// How MSL reaches and orders memory.
#pragma once

#include <set>
#include <string>

#include "compiler/emit/msl/syntax.h"

namespace smelt::msl {

/// What a shader declares ahead of its functions, each once.
using Declarations = std::set<std::string>;

/// A load, store or atomic operation in device or threadgroup memory.
Expression access(const shader::Instruction& instruction, llvm::ArrayRef<Expression> operands,
                  Declarations& declarations);

/// A read of the inline arguments.
Expression argument(const shader::Instruction& instruction);

/// A barrier or a fence.
Expression barrier(const shader::Instruction& instruction);

}  // namespace smelt::msl

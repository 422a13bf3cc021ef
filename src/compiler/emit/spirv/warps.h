// Operations across the lanes of a warp, as those of a subgroup of 32.
#pragma once

#include "compiler/emit/spirv/body.h"

namespace smelt::spirv {

void requireWarps(Writer& writer, spv::Capability capability);

/// A shuffle, a ballot or Op::WarpOr.
Id emitAcrossLanes(Body& body, const shader::Instruction& instruction);

}  // namespace smelt::spirv

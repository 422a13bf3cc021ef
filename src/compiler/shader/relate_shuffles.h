// Finds the shuffles whose source lies at a fixed distance from each lane, however the program
// computed it. Hardware has instructions for those, which need no index.
#pragma once

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// For targets that have Op::ShuffleXor and its kin.
void relateShuffles(Function& function);

}  // namespace smelt::shader

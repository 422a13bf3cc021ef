#pragma once

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// Makes each global load's address seem to differ between threads. Where it is the same for all,
/// lavapipe loads from it even in a branch that none takes, so `if (p) x = *p;` crashes.
void avoidLavapipeScalarLoads(Function& function);

}  // namespace smelt::shader

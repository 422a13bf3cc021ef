#include "compiler/lower/lower_doubles.h"

namespace smelt::lower {
using namespace llvm;

void lowerDoubles(Module& module, Context& context) {}

}  // namespace smelt::lower

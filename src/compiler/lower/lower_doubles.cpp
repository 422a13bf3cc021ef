#include "compiler/lower/lower_doubles.h"

#include "compiler/lower/double_operations.h"
#include "compiler/lower/floats_as_bits.h"

namespace smelt::lower {
using namespace llvm;

Error lowerDoubles(Module& module, Context& context) {
  if (context.target.hasDoubles) return Error::success();
  const auto isDouble = [](const Type* type) { return type->isDoubleTy(); };
  return lowerToBits(module, context,
                     {.plural = "doubles", .isLowered = isDouble, .compute = computeOnBits});
}

}  // namespace smelt::lower

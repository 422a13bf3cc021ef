#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// In the fp64 modes `fast` and `float`, on a target without doubles, does the user's arithmetic in
/// a NarrowFormat. That is the arithmetic that may be contracted: the library's may not, and stays
/// exact. Results stay narrow until something needs their bits, and a double that is only copied,
/// chosen or negated keeps its own. On every target, brings in what deferDoubleMath held back.
llvm::Error approximateDoubles(llvm::Module& module, Context& context);

}  // namespace smelt::lower

#pragma once

#include "compiler/shader/translate.h"

namespace smelt::shader {

/// Fills in the function's body, with ifs and loops for the branches of `source`. No block is
/// copied, so threads that meet in a block of the source still meet there. The source must be
/// reducible, with no switch, and its loops in simplified, closed form.
///
/// A block with one way in nests where that branch is. Any other follows its dominator, or the
/// outermost loop left on the way, under a flag if control can also pass it by:
///
///       a            a;
///      / \           if (p) { b; if (q) flag = true; } else { flag = true; }
///     b - c    =>    if (flag) { c; }
///      \ /           d;
///       d
void structure(llvm::Function& source, Function& function, Translator& translator);

}  // namespace smelt::shader

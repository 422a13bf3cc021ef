#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Replaces inline PTX by ordinary IR. What it cannot translate becomes a call that checkSupported
/// reports, if the optimiser finds that it can run.
void expandPtx(llvm::Function& function, Context& context);

/// The attribute of such a call, whose value is the message.
inline constexpr const char* problemAttribute = "smelt.problem";

}  // namespace smelt::lower

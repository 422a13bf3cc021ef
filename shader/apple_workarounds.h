// Passes that keep generated code clear of faults in Apple's shader compiler. Each cites its entry
// in KosmicKrisp's list of workarounds (Mesa, docs/drivers/kosmickrisp/workarounds.rst).
#pragma once

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// 1: the compiler crashes on a local array that has no initial value.
void zeroLocalArrays(Function& function);

/// 2: it crashes or hangs on a loop with no bound. An endless loop is undefined in MSL, too.
void countLoops(Function& function);

/// 3: a ballot inside a branch reports lanes that did not take the branch.
void buildBallotsWithOr(Function& function);

/// 6: in a loop, a thread's load may miss its own store, unless both are coherent.
void makeLoopAccessesCoherent(Function& function);

/// 9: what precedes a break may be moved out of the loop, where other lanes are active.
void guardBreaks(Function& function);

/// 10: some selects miscompile, unless the condition has a term that the compiler cannot see
/// through.
void guardSelects(Function& function);

/// 15: an access that is both volatile and coherent miscompiles. A word stays volatile, which the
/// emitters print as an atomic access. Anything else is only coherent: that is enough, because a
/// loop that waits on memory has a barrier in each round.
void separateVolatileFromCoherent(Function& function);

/// 18: loads after a fence may be stale, unless a load and a second fence follow the first.
void repeatFences(Function& function);

/// No fault, but Metal's rule: only coherent accesses reach other blocks, even across a fence.
void makeFencedAccessesCoherent(Module& module);

/// Runs all of the above.
void applyAppleWorkarounds(Module& module);

}  // namespace smelt::shader

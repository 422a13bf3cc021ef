// Turns a crash inside a kernel into a return value. A crash anywhere else takes its usual course.
#pragma once

namespace smelt::runtime::cpu {

/// Runs `body(context)`, which must hold no lock and own nothing. Returns 0, or the signal that
/// ended it.
int runGuarded(void (*body)(void*), void* context);

}  // namespace smelt::runtime::cpu

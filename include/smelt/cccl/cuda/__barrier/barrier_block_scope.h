// For a barrier in shared memory, libcu++ has one lane arrive for its warp. In a kernel that waits,
// each warp operation costs the whole block a round, so here every thread arrives by itself.
#pragma once

#define __isShared(pointer) false
#include_next <cuda/__barrier/barrier_block_scope.h>
#undef __isShared

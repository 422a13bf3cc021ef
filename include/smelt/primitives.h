// The target-neutral operations that the compiler implements. The CUDA headers and the device
// library build everything else from these, from plain C++ and from Clang's generic builtins.
#pragma once

#define __SMELT_PURE __attribute__((device, const, nothrow))
#define __SMELT_COLLECTIVE __attribute__((device, convergent, nothrow))

extern "C" {

/// The thread's number within its block, x fastest. Its lane is this modulo 32.
__SMELT_PURE unsigned __smelt_thread_rank();

/// Waits for every thread of the block that has not exited, and orders their memory accesses.
__SMELT_COLLECTIVE void __smelt_barrier();

/// The same for every thread of the grid.
__SMELT_COLLECTIVE void __smelt_grid_sync();

/// The same for a window of consecutive blocks, in a grid of one row. A kernel that calls this runs
/// window by window, each to its end before the next begins.
__SMELT_COLLECTIVE void __smelt_window_sync();
#define __SMELT_WINDOW_BLOCKS 1024

/// Each of these waits for the lanes in `mask` that have not exited. A shuffle from a lane that
/// takes no part gives 0: CUDA leaves it undefined, but NVIDIA's own samples rely on that.
__SMELT_COLLECTIVE void __smelt_warp_barrier(unsigned mask);
__SMELT_COLLECTIVE unsigned __smelt_shuffle(unsigned mask, unsigned value, unsigned sourceLane);
__SMELT_COLLECTIVE unsigned __smelt_ballot(unsigned mask, bool predicate);

/// The lanes that run this call together.
__SMELT_COLLECTIVE unsigned __smelt_active_mask();

/// Does nothing, but says that the host may update the same memory atomically.
__attribute__((device, nothrow)) void __smelt_meet_host();

/// Ends the calling thread.
__attribute__((device, noreturn, nothrow)) void __smelt_exit();

/// The bits of the nearest half.
__SMELT_PURE unsigned short __smelt_float_to_half(float x);

/// The hardware's own approximations, with Vulkan's error bounds or better. They may flush
/// subnormals. Sine and cosine are good to 2^-11, absolute, within [-pi, pi].
__SMELT_PURE float __smelt_approx_divide(float dividend, float divisor);
__SMELT_PURE float __smelt_approx_sqrt(float x);
__SMELT_PURE float __smelt_approx_rsqrt(float x);
__SMELT_PURE float __smelt_approx_exp2(float x);
__SMELT_PURE float __smelt_approx_log2(float x);
__SMELT_PURE float __smelt_approx_sin(float x);
__SMELT_PURE float __smelt_approx_cos(float x);
}

#undef __SMELT_PURE
#undef __SMELT_COLLECTIVE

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

/// The same for a window of __SMELT_WINDOW_BLOCKS consecutive blocks, in a grid of one row. A
/// kernel that calls this runs window by window, each to its end before the next begins.
__SMELT_COLLECTIVE void __smelt_window_sync();

/// Each of these waits for the lanes in `mask` that have not exited. A shuffle from a lane that
/// takes no part gives 0: CUDA leaves it undefined, but NVIDIA's own samples rely on that.
__SMELT_COLLECTIVE void __smelt_warp_barrier(unsigned mask);
__SMELT_COLLECTIVE unsigned __smelt_shuffle(unsigned mask, unsigned value, unsigned sourceLane);
__SMELT_COLLECTIVE unsigned __smelt_ballot(unsigned mask, bool predicate);

/// The lanes that run this call together.
__SMELT_COLLECTIVE unsigned __smelt_active_mask();

/// Which of the next two the device has, by its first number; or 0. Known before code is emitted.
__SMELT_PURE unsigned __smelt_matrix_rows();

/// A B + C, by all 32 lanes. Each gives and gets its share in the hardware's layout. Here lane 4g +
/// t has rows g and g + 8 of A and C, and column g of B: of each 8 elements, the t-th pair.
typedef float __smelt_float4 __attribute__((ext_vector_type(4)));
__SMELT_COLLECTIVE __smelt_float4 __smelt_multiply_16x8x16(unsigned a0, unsigned a1, unsigned a2,
                                                           unsigned a3, unsigned b0, unsigned b1,
                                                           float c0, float c1, float c2, float c3);

/// Here Apple's: lane bits 4, 2 and 1 choose the row, and bits 3 and 0 a pair of columns.
typedef float __smelt_float2 __attribute__((ext_vector_type(2)));
__SMELT_COLLECTIVE __smelt_float2 __smelt_multiply_8x8x8(float a0, float a1, float b0, float b1,
                                                         float c0, float c1);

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

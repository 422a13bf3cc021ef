// The kernels that gemm.cpp chooses among.
#pragma once

#include "libs/cublas/gemm.h"

namespace smelt::libs::blas {

constexpr int smallTile = 64, largeTile = 128, runBytes = 16;

// With several `slices`, each batch's depth is cut into as many parts, each of which is a batch of
// `c` and `d`.

/// For dense operands of any type and strides.
void multiplyInSmallTiles(const Gemm& product, int slices, cudaStream_t stream);

/// For dense operands of float, half or bfloat16. Each has a stride of 1, and its lines of that
/// stride start at multiples of `runBytes`.
void multiplyInLargeTiles(const Gemm& product, int slices, cudaStream_t stream);

/// Completes `product` from the contiguous sums of its slices, of float or double.
void addSlices(const Gemm& product, const void* sums, int slices, cudaStream_t stream);

/// For a dense `b` of one column, and any floating type.
void multiplyVector(const Gemm& product, cudaStream_t stream);

}  // namespace smelt::libs::blas

// Products in large tiles, whose operands are read in runs.
#include "libs/common/tensor_tile.cuh"
#include "libs/cublas/run_loaders.cuh"

namespace smelt::libs::blas {
namespace {

template <class Slab, int Threads>
using FloatLoader = RunLoader<float, Slab, Threads>;
template <class Slab, int Threads>
using BFloatLoader = RunLoader<__nv_bfloat16, Slab, Threads>;

template <class Slab, int Threads>
using HalfLoader = RunLoader<__half, Slab, Threads>;

using FloatTile = GemmTile<float, largeTile, largeTile>;
using HalfTile = TensorTile<largeTile, largeTile>;
static_assert(FloatTile::threads == HalfTile::threads);

/// Each of the kernel's forms keeps one arm. Without matrix units WMMA is far slower than floats.
__global__ void halfKernel(const Gemm product, int slices) {
  if (__smelt_matrix_rows() != 0) {
    computeTile<HalfTile, PairLoader>(product, slices);
  } else {
    computeTile<FloatTile, HalfLoader>(product, slices);
  }
}

}  // namespace

void multiplyInLargeTiles(const Gemm& product, int slices, cudaStream_t stream) {
  const auto kernel = product.a.type == CUDA_R_16F    ? halfKernel
                      : product.a.type == CUDA_R_16BF ? tileKernel<FloatTile, BFloatLoader>
                                                      : tileKernel<FloatTile, FloatLoader>;
  launchTiles<FloatTile>(kernel, product, slices, stream);
}

}  // namespace smelt::libs::blas

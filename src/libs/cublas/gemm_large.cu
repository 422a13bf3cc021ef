// Products in large tiles, whose operands are read in runs.
#include "libs/common/tensor_tile.cuh"
#include "libs/cublas/run_loaders.cuh"

namespace smelt::libs::blas {
namespace {

template <class Slab, int Threads>
using FloatLoader = RunLoader<float, Slab, Threads>;
template <class Slab, int Threads>
using BFloatLoader = RunLoader<__nv_bfloat16, Slab, Threads>;

}  // namespace

void multiplyInLargeTiles(const Gemm& product, int slices, cudaStream_t stream) {
  using Tile = GemmTile<float, largeTile, largeTile>;
  if (product.a.type == CUDA_R_16F) {
    launchTiles<TensorTile<largeTile, largeTile>, PairLoader>(product, slices, stream);
  } else if (product.a.type == CUDA_R_16BF) {
    launchTiles<Tile, BFloatLoader>(product, slices, stream);
  } else {
    launchTiles<Tile, FloatLoader>(product, slices, stream);
  }
}

}  // namespace smelt::libs::blas

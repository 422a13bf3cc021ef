// The kernel that computes a product tile by tile, whatever the tile and its loaders.
#pragma once

#include "libs/common/gemm_tile.cuh"
#include "libs/cublas/gemm_kernels.h"
#include "libs/cublas/gemm_output.cuh"

namespace smelt::libs::blas {

/// A block's share of `a`, or of `b` transposed, from which a loader is made.
template <class Value>
struct Panel {
  View<Value> view;
  int64_t first;  ///< The index of its first line at depth 0.
  int64_t lineStride, depthStride;
  int lines;  ///< How many the matrix has from the first on.
  int end;    ///< The depth at which the block stops.
};

/// Whether `c` and `d` are plain matrices of `Stored`, so that four sums can be stored at once.
template <class Stored>
__device__ bool storesRuns(const Gemm& product, const GemmOutput<float>& output) {
  const auto hasRuns = [](const Matrix& matrix, const View<float>& view) {
    const auto start = reinterpret_cast<uintptr_t>(view.addressOf<Stored>(view.indexOf(0, 0)));
    return bytesOf(matrix.type) == sizeof(Stored) && matrix.rowStride == 1 &&
           (start / sizeof(Stored) | matrix.columnStride) % 4 == 0;
  };
  return product.d.isDense() && !product.hasEpilogue() && hasRuns(product.d, output.d) &&
         (output.beta == 0 || hasRuns(product.c, output.c));
}

template <class Stored>
__device__ void storeRun(const GemmOutput<float>& output, int row, int column, Run<float> sums) {
  const auto runOf = [&](const View<float>& view) -> Run<Stored>& {
    return *reinterpret_cast<Run<Stored>*>(view.addressOf<Stored>(view.indexOf(row, column)));
  };
  Run<Stored> run = {};
  if (output.beta != 0) run = runOf(output.c);
#pragma unroll
  for (int i = 0; i < 4; i++) run[i] = output.alpha * sums[i] + output.beta * float(run[i]);
  runOf(output.d) = run;
}

/// `Stored` is the operands' type, which is likely to be the result's too.
template <class Stored, class Tile, class Value>
__device__ void storeTile(Tile& tile, const Gemm& product, const GemmOutput<Value>& output,
                          int firstRow, int firstColumn) {
  constexpr bool isFloat = std::is_same_v<Value, float>;
  bool hasFloatRuns = false, hasNarrowRuns = false;
  if constexpr (isFloat) {
    hasFloatRuns = storesRuns<float>(product, output);
    hasNarrowRuns = sizeof(Stored) < sizeof(float) && storesRuns<Stored>(product, output);
  }
  tile.drain([&](int rowInTile, int columnInTile, Run<Value> sums) {
    const int count = min(product.rows - firstRow - rowInTile, 4);
    if (count <= 0 || columnInTile >= product.columns - firstColumn) return;
    const int row = firstRow + rowInTile, column = firstColumn + columnInTile;
    if constexpr (isFloat) {
      if (count == 4 && hasFloatRuns) return storeRun<float>(output, row, column, sums);
      if (count == 4 && hasNarrowRuns) return storeRun<Stored>(output, row, column, sums);
    }
#pragma nounroll
    for (int i = 0; i < count; i++) {
      output.store(row + i, column, sums[0]);
      sums = {sums[1], sums[2], sums[3], sums[3]};
    }
  });
}

/// `Loader<Slab, threads>` is made from a Panel.
template <class Tile, template <class, int> class Loader>
__device__ void computeTile(const Gemm& product, int slices) {
  using Value = Tile::Sum;
  using LoaderA = Loader<typename Tile::SlabA, Tile::threads>;
  using LoaderB = Loader<typename Tile::SlabB, Tile::threads>;
  BlockNumber block;
  const int row = block.take(divideUp(product.rows, Tile::rows)) * Tile::rows;
  const int column = block.take(divideUp(product.columns, Tile::columns)) * Tile::columns;
  const int outputBatch = block.rest(), slice = block.take(slices), batch = block.rest();
  if (row - column - Tile::columns >= product.d.below) return;
  if (column - row - Tile::rows >= product.d.above) return;

  const int depth = valueOf<Value>(product.alpha) == 0 ? 0 : product.depth;
  const int64_t sliceDepth = divideUp(divideUp(depth, slices), Tile::depth) * int64_t{Tile::depth};
  const int begin = min(slice * sliceDepth, int64_t{depth});
  const int end = min(begin + sliceDepth, int64_t{depth});
  const View<Value> a(product.a, batch), b(product.b, batch);
  LoaderA loaderA(Panel<Value>{a, a.indexOf(row, 0), product.a.rowStride, product.a.columnStride,
                               product.rows - row, end});
  LoaderB loaderB(Panel<Value>{b, b.indexOf(0, column), product.b.columnStride, product.b.rowStride,
                               product.columns - column, end});
  Tile tile;
  tile.multiply(loaderA, loaderB, begin, end);
  storeTile<typename LoaderA::Stored>(tile, product, GemmOutput<Value>(product, outputBatch), row,
                                      column);
}

template <class Tile, template <class, int> class Loader>
__global__ void tileKernel(const Gemm product, int slices) {
  computeTile<Tile, Loader>(product, slices);
}

template <class Tile>
void launchTiles(void (*kernel)(Gemm, int), const Gemm& product, int slices, cudaStream_t stream) {
  const dim3 grid = gridOf(int64_t{product.batches} * slices * divideUp(product.rows, Tile::rows) *
                           divideUp(product.columns, Tile::columns));
  launch(kernel, grid, Tile::threads, stream, product, slices);
}

}  // namespace smelt::libs::blas

// A contraction as an implicit GEMM: the loaders of cuBLAS's tile gather from the image.
#include "libs/common/gemm_tile.cuh"
#include "libs/cudnn/kernels/product.cuh"

namespace smelt::cudnn {
namespace {

using libs::Run;

/// Each thread loads one depth of several lines. It widens them only when it stashes them, so that
/// nothing waits for the loads before then.
template <class Stored, int Lines>
struct Loader {
  static constexpr int spacing = blockThreads / tileDepth, count = Lines / spacing;

  const Elements source;
  const int step, firstLine;
  Stored fetched[count];

  __device__ Loader(const Elements& source, bool byDepth)
      : source(source),
        step(byDepth ? threadIdx.x % tileDepth : threadIdx.x / spacing),
        firstLine(byDepth ? threadIdx.x / tileDepth : threadIdx.x % spacing) {}

  __device__ int line(int i) const { return firstLine + i * spacing; }
  __device__ void fetchOne(int i, bool exists, int offset) {
    fetched[i] = exists ? static_cast<const Stored*>(source.data)[offset] : 0;
  }
  template <class Slab>
  __device__ void stash(Slab& slab) const {
#pragma unroll
    for (int i = 0; i < count; i++) slab.at(step, line(i)) = widen(fetched[i], source.type);
  }
};

struct Depths {
  DepthTable& table;
  int begin, end;

  __device__ int entry(int depth) const {
    return static_cast<unsigned>(depth - begin) % blockThreads;
  }
};

template <class Stored>
struct ImageLoader : Loader<Stored, tileRows> {
  using Base = Loader<Stored, tileRows>;
  const Bounds bounds;
  const Depths depths;
  Place rows[Base::count];

  __device__ ImageLoader(const Product& product, const Depths& depths, const Place* tileRows)
      : Base(product.image, product.imageByDepth), bounds(product.geometry.bounds), depths(depths) {
#pragma unroll
    for (int i = 0; i < Base::count; i++) rows[i] = tileRows[this->line(i)];
  }

  __device__ void fetch(int first) {
    const Place depth = depths.table.inImage[depths.entry(first) + this->step];
    const bool exists = first + this->step < depths.end;
#pragma unroll
    for (int i = 0; i < Base::count; i++) {
      const bool isInside = bounds.hold(rows[i].position + depth.position);
      this->fetchOne(i, exists & isInside, rows[i].offset + depth.offset);
    }
  }
};

/// The tile fetches the image first, so this keeps the table for both loaders. A loader that itself
/// referred to the kernel's parameter would have all of that copied to local memory.
template <class Stored>
struct TableKeeper {
  ImageLoader<Stored>& image;
  const Geometry& geometry;

  __device__ void fetch(int first) {
    if (image.depths.entry(first) == 0) image.depths.table.fill(geometry, first);
    image.fetch(first);
  }
  template <class Slab>
  __device__ void stash(Slab& slab) const {
    image.stash(slab);
  }
};

template <class Stored, int Columns>
struct WeightsLoader : Loader<Stored, Columns> {
  using Base = Loader<Stored, Columns>;
  const Depths depths;
  int columns[Base::count];

  __device__ WeightsLoader(const Product& product, const Depths& depths, int group, int firstColumn)
      : Base(product.weights, product.weightsByDepth), depths(depths) {
    const Geometry& g = product.geometry;
#pragma unroll
    for (int i = 0; i < Base::count; i++) {
      const int column = min(firstColumn + this->line(i), g.columns.count - 1);
      columns[i] = group * g.groups.weightsStride + column * g.columns.weightsStride;
    }
  }

  __device__ void fetch(int first) {
    const int depth = depths.table.inWeights[depths.entry(first) + this->step];
    const bool exists = first + this->step < depths.end;
#pragma unroll
    for (int i = 0; i < Base::count; i++) this->fetchOne(i, exists, columns[i] + depth);
  }
};

/// The offset in the output of a line past the last. Such a line loads as the last does.
constexpr int absent = INT32_MIN;

/// Makes each run of four sums lie along a row.
template <class Tile>
__device__ void transposeSquares(Tile& tile) {
#pragma unroll
  for (int i = 0; i < Tile::ownRows; i++) {
#pragma unroll
    for (int j = 0; j < Tile::ownColumns; j++) {
      if (i % 4 >= j % 4) continue;
      auto& mirror = tile.sums[i - i % 4 + j % 4][j - j % 4 + i % 4];
      const auto sum = tile.sums[i][j];
      tile.sums[i][j] = mirror;
      mirror = sum;
    }
  }
}

/// Stores the four sums whose offsets are `base` plus `offsets`.
template <class Value>
__device__ void storeRun(const Epilogue& epilogue, int base, const Run<int>& offsets,
                         Run<Value> sums, int channel, int channelStep) {
  Value* first = static_cast<Value*>(epilogue.output.data) + (base + offsets[0]);
  const bool isVector = libs::bytesOf(epilogue.output.type) == sizeof(Value) &&
                        offsets[1] == offsets[0] + 1 && offsets[2] == offsets[0] + 2 &&
                        offsets[3] == offsets[0] + 3 &&
                        reinterpret_cast<uintptr_t>(first) % alignof(Run<Value>) == 0;
  if (isVector && epilogue.onlyScales()) {
#pragma unroll
    for (int i = 0; i < 4; i++) sums[i] *= as<Value>(epilogue.blend.alpha);
    *reinterpret_cast<Run<Value>*>(first) = sums;
    return;
  }
#pragma nounroll
  for (int i = 0; i < 4 && offsets[i] != absent; i++) {
    const int offset = base + offsets[i];
    epilogue.output.store(offset, epilogue.apply(sums[0], offset, channel + i * channelStep));
    sums = {sums[1], sums[2], sums[3]};
  }
}

template <class Stored, int Columns>
__global__ __launch_bounds__(blockThreads) void contractTiles(Product product) {
  using Value = ValueOf<Stored>;
  using Tile = libs::GemmTile<Value, tileRows, Columns, tileDepth, Columns == 32 ? 4 : 8,
                              Columns == 128 ? 8 : 4>;
  static_assert(Tile::threads == blockThreads);
  __shared__ DepthTable table;
  __shared__ Place rowsInImage[tileRows];
  __shared__ Run<int> linesInOutput[(tileRows + Columns) / 4];  // The rows, then the columns.
  int* const inOutput = reinterpret_cast<int*>(linesInOutput);

  const Geometry& g = product.geometry;
  const unsigned across = divideUp(g.columns.count, Columns),
                 down = divideUp(g.rows.count(), tileRows);
  const int firstColumn = blockIdx.x % across * Columns,
            firstRow = blockIdx.x / across % down * tileRows;
  const int group = blockIdx.x / across / down,
            firstChannel = group * g.columns.count + firstColumn;
  const bool isSplit = product.splits > 1;
  const int thread = threadIdx.x;
  if (thread < tileRows) {
    const int row = min(firstRow + thread, g.rows.count() - 1);
    const auto at = g.rows.offsets(row);
    rowsInImage[thread] = product.placeOf(at, group);
    const int offset = isSplit ? product.partialRow(row) : at[Geometry::Other];
    inOutput[thread] = row == firstRow + thread ? offset : absent;
  } else if (const int line = thread - tileRows; line < Columns) {
    const int column = firstColumn + line;
    const int offset = isSplit ? product.partialChannel(firstChannel + line)
                               : group * g.groups.outputStride + column * g.columns.outputStride;
    inOutput[thread] = column < g.columns.count ? offset : absent;
  }
  __syncthreads();

  const Depths depths{table, product.firstDepth(), product.endDepth()};
  ImageLoader<Stored> image(product, depths, rowsInImage);
  WeightsLoader<Stored, Columns> weights(product, depths, group, firstColumn);
  TableKeeper<Stored> keeper{image, g};
  Tile tile;
  tile.multiply(keeper, weights, depths.begin, depths.end);

  const bool byColumn = product.outputByColumn;
  if (byColumn) transposeSquares(tile);
  tile.drain([&](int row, int column, const Run<Value>& sums) {
    const int left = byColumn ? column - column % 4 : column;
    const int base = inOutput[byColumn ? row + column % 4 : tileRows + column];
    if (base == absent) return;
    storeRun(product.epilogue, base, linesInOutput[(byColumn ? tileRows + left : row) / 4], sums,
             firstChannel + left, byColumn);
  });
}

}  // namespace

TileKernel tileKernelFor(cudaDataType type, int columns) {
  if (type == CUDA_R_64F) return {contractTiles<double, 32>, 32};
  if (type != CUDA_R_32F) return {contractTiles<uint16_t, 64>, 64};
  if (columns <= 32) return {contractTiles<float, 32>, 32};
  // The narrower tile is better if the wider would leave half of its last one empty.
  if (divideUp(columns, 64) % 2 == 1 && columns < 512) return {contractTiles<float, 64>, 64};
  return {contractTiles<float, 128>, 128};
}

}  // namespace smelt::cudnn

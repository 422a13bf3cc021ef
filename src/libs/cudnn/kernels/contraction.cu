// Plans a contraction, and has the kernels for what does not suit a tile.
#include "libs/common/scratch.h"
#include "libs/cudnn/kernels/product.cuh"

namespace smelt::cudnn {
namespace {

/// A depthwise convolution has one column, and would waste nearly all of a tile.
constexpr int narrowColumns = 4;

/// A thread's row, and which of `width` things across the row it has.
struct Cell {
  int row, across;

  __device__ Cell(const Product& product, unsigned index, unsigned width) {
    const unsigned length = product.outputByColumn ? width : product.geometry.rows.count();
    row = product.outputByColumn ? index / length : index % length;
    across = product.outputByColumn ? index % length : index / length;
  }
};

template <class Value>
__device__ void finish(const Product& product, int rowOffset, int group, int column, Value sum) {
  const Geometry& g = product.geometry;
  const int offset = rowOffset + group * g.groups.outputStride + column * g.columns.outputStride;
  const int channel = group * g.columns.count + column;
  product.epilogue.output.store(offset, product.epilogue.apply(sum, offset, channel));
}

/// Each thread sums all the columns of one row and group.
template <class Stored>
__global__ void contractNarrow(Product product) {
  using Value = ValueOf<Stored>;
  __shared__ DepthTable table;
  const Geometry& g = product.geometry;
  const bool isSpare = globalThread() >= g.rows.count() * g.groups.count;
  const auto [row, group] = Cell(product, isSpare ? 0 : globalThread(), g.groups.count);
  const auto at = g.rows.offsets(row);
  const Place place = product.placeOf(at, group);
  const Bounds bounds = g.bounds;
  const auto* image = static_cast<const Stored*>(product.image.data);
  const auto* weights =
      static_cast<const Stored*>(product.weights.data) + group * g.groups.weightsStride;
  const cudaDataType type = product.image.type;
  const int columns = g.columns.count, columnStride = g.columns.weightsStride;

  Value sums[narrowColumns] = {};
#pragma nounroll
  for (int first = product.firstDepth(), left = product.endDepth() - first; left > 0;
       first += blockThreads, left -= blockThreads) {
    table.fill(g, first);
#pragma nounroll
    for (int i = 0; i < min(left, blockThreads); i++) {
      const Place depth = table.inImage[i];
      if (!bounds.hold(place.position + depth.position)) continue;
      const Stored pixel = image[place.offset + depth.offset];
      Stored taps[narrowColumns];
#pragma unroll
      for (int j = 0; j < narrowColumns; j++)
        taps[j] = j < columns ? weights[table.inWeights[i] + j * columnStride] : 0;
#pragma unroll
      for (int j = 0; j < narrowColumns; j++) sums[j] += widen(pixel, type) * widen(taps[j], type);
    }
    __syncthreads();
  }
#pragma nounroll
  for (int column = 0; column < columns && !isSpare; column++) {
    if (product.splits == 1) {
      finish(product, at[Geometry::Other], group, column, sums[0]);
    } else {
      const int offset = product.partialRow(row) + product.partialChannel(group * columns + column);
      static_cast<Value*>(product.partials)[offset] = sums[0];
    }
    sums[0] = sums[1], sums[1] = sums[2], sums[2] = sums[3];
  }
}

/// With no depth there are no splits, and this finishes sums of 0.
template <class Value>
__global__ void addSplits(Product product) {
  if (globalThread() >= product.outputs()) return;
  const Value* partials = static_cast<const Value*>(product.partials) + globalThread();
  Value sum = 0;
#pragma unroll 4
  for (int split = 0; split < product.splits; split++) sum += partials[split * product.outputs()];
  const Geometry& g = product.geometry;
  const auto [row, channel] = Cell(product, globalThread(), product.channels());
  finish(product, g.rows.offsets(row)[Geometry::Other], channel / g.columns.count,
         channel % g.columns.count, sum);
}

float localityOf(int count, int stride) {
  IndexSpace<1, 1> line;
  line.add({count, {stride}});
  return line.locality(0);
}

Product productOf(const Contraction& c) {
  const Geometry& g = c.geometry;
  const Tensor addend = c.blend.beta.wide == 0 ? Tensor() : c.addend ? c.addend : c.output;
  const float acrossOutput = g.columns.count > 1
                                 ? localityOf(g.columns.count, g.columns.outputStride)
                                 : localityOf(g.groups.count, g.groups.outputStride);
  return {.geometry = g,
          .image = c.image,
          .weights = c.weights,
          .epilogue = {c.output, addend, c.bias, c.blend, c.bias.broadcastStride(1), c.rectifies,
                       c.propagatesNan},
          .imageByDepth = g.depth.locality(Geometry::Image) > g.rows.locality(Geometry::Image),
          .weightsByDepth = g.depth.locality(Geometry::Other) >
                            localityOf(g.columns.count, g.columns.weightsStride),
          .outputByColumn = acrossOutput > g.rows.locality(Geometry::Other)};
}

int multiprocessors() {
  int device = 0, count = 0;
  libs::check(cudaGetDevice(&device));
  libs::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

/// A launch takes as long as its busiest multiprocessor. Splits even out the load, at a price. The
/// costs are in steps of depth, and were fitted to ResNet-50's layers on an H100.
int splitsOfTiles(int tiles, int depth) {
  constexpr double ofBlock = 32, ofAdding = 100, ofPartialTile = 0.65;
  constexpr int mostEach = 4;
  const int processors = multiprocessors();
  int best = 1;
  double least = divideUp(tiles, processors) * (depth + ofBlock);
  // One block alone leaves a multiprocessor idle while it loads.
  for (int each = 2; each <= mostEach; each++) {
    const int splits = min(each * processors / tiles, depth / (4 * tileDepth));
    if (splits < 2) continue;
    const int blocks = tiles * splits;
    const double cost = divideUp(blocks, processors) * (divideUp(depth, splits) + ofBlock) +
                        ofAdding + blocks * ofPartialTile;
    if (cost < least) least = cost, best = splits;
  }
  return best;
}

int splitsOfNarrow(int blocks, int depth) {
  constexpr int blocksEach = 8, leastDepth = 64, mostSplits = 512;
  return max(1, min(min(multiprocessors() * blocksEach / blocks, depth / leastDepth), mostSplits));
}

struct Plan {
  void (*kernel)(Product);
  int blocks, splits;
};

Plan planFor(const Geometry& g, cudaDataType type) {
  if (g.columns.count <= narrowColumns) {
    const int blocks = divideUp(g.rows.count() * g.groups.count, blockThreads);
    const auto kernel = type == CUDA_R_64F   ? contractNarrow<double>
                        : type == CUDA_R_32F ? contractNarrow<float>
                                             : contractNarrow<uint16_t>;
    return {kernel, blocks, splitsOfNarrow(blocks, g.depth.count())};
  }
  const auto [kernel, columns] = tileKernelFor(type, g.columns.count);
  const int tiles =
      divideUp(g.rows.count(), tileRows) * divideUp(g.columns.count, columns) * g.groups.count;
  return {kernel, tiles, splitsOfTiles(tiles, g.depth.count())};
}

}  // namespace

void Geometry::addSpatialAxis(const Layout& image, int axis, int origin, Walk inRows,
                              Walk inDepth) {
  int64_t lowest = origin, highest = origin;
  for (const Walk& walk : {inRows, inDepth}) {
    const int64_t reach = static_cast<int64_t>(max(walk.count - 1, 0)) * walk.step;
    (reach < 0 ? lowest : highest) += reach;
  }
  const int extent = image.sizes[axis], stride = image.strides[axis];
  unsigned unit = 0;  // Of this axis's field. One that stays within the image needs none.
  if (lowest < 0 || highest >= extent) {
    int64_t top = 1;
    while (top <= highest || top < extent - lowest) top *= 2;
    const int used = bounds.topBits == 0 ? 0 : 32 - __builtin_clz(bounds.topBits);
    if (top > int64_t{1} << 31 >> used) libs::unsupported("a padded image of this size");
    unit = 1U << used;
    bounds.origin += (origin + top) * unit;
    bounds.extents += extent * unit;
    bounds.topBits += top * unit;
  }
  const auto axisFor = [&](const Walk& walk) {
    return Axis<3>{walk.count,
                   {walk.step * stride, walk.otherStride, static_cast<int>(walk.step * unit)}};
  };
  imageOrigin += origin * stride;
  rows.add(axisFor(inRows));
  depth.add(axisFor(inDepth));
}

void contract(const Contraction& contraction, cudaStream_t stream) {
  Product product = productOf(contraction);
  const auto finishAll = contraction.image.isDouble() ? addSplits<double> : addSplits<float>;
  const int depth = product.geometry.depth.count();
  if (depth == 0) return launchEach(finishAll, product.outputs(), stream, product);

  const Plan plan = planFor(product.geometry, product.image.type);
  product.depthPerSplit = divideUp(depth, plan.splits * tileDepth) * tileDepth;
  product.splits = divideUp(depth, product.depthPerSplit);
  if (product.splits == 1) return launch(plan.kernel, plan.blocks, blockThreads, stream, product);

  const Layout partials =
      Layout::packed(computeTypeOf(contraction.image.type), {product.splits, product.outputs()});
  const libs::Scratch scratch(partials.bytes(), stream);
  product.partials = scratch.data();
  Product split = product;
  split.epilogue = {.output = Tensor(partials, scratch.data())};
  launch(plan.kernel, dim3(plan.blocks, product.splits), blockThreads, stream, split);
  launchEach(finishAll, product.outputs(), stream, product);
}

void multiply(const Tensor& a, const Tensor& b, double beta, const Tensor& output,
              cudaStream_t stream) {
  Contraction contraction{.image = a, .weights = b, .output = output, .blend = {1, beta}};
  Geometry& g = contraction.geometry;
  g.rows.add({a.sizes[0], {a.strides[0], output.strides[0]}});
  g.depth.add({a.sizes[1], {a.strides[1], b.strides[1]}});
  g.columns = {b.sizes[0], b.strides[0], output.strides[1]};
  contract(contraction, stream);
}

}  // namespace smelt::cudnn

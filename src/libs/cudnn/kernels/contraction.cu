// Plans a contraction, and has the kernels for what does not suit a tile.
#include "libs/common/scratch.h"
#include "libs/cudnn/kernels/product.cuh"

namespace smelt::cudnn {
namespace {

/// A depthwise convolution has one column, and would waste nearly all of a tile.
constexpr int mostUntiledColumns = 4;

/// One output, by its index in a dense matrix.
struct Cell {
  int channel, group, column;
  Offsets<3> row;

  __device__ Cell(const Product& product, unsigned index) {
    const Geometry& g = product.geometry;
    const unsigned length = product.outputByColumn ? product.channels() : g.rows.count();
    channel = product.outputByColumn ? index % length : index / length;
    group = channel / g.columns.count;
    column = channel % g.columns.count;
    row = g.rows.offsets(product.outputByColumn ? index / length : index % length);
  }

  template <class Value>
  __device__ void finish(const Product& product, Value sum) const {
    const Geometry& g = product.geometry;
    const int offset =
        row[Geometry::Other] + group * g.groups.outputStride + column * g.columns.outputStride;
    product.epilogue.output.store(offset, product.epilogue.apply(sum, offset, channel));
  }
};

/// A thread for each output and split. The splits take turns along the depth.
template <class Value>
__global__ void contractEach(Product product, bool splitsAreAdjacent) {
  const Geometry& g = product.geometry;
  const unsigned outputs = product.outputs(), splits = product.splits, thread = globalThread();
  if (thread >= outputs * splits) return;
  const unsigned index = splitsAreAdjacent ? thread / splits : thread % outputs;
  const unsigned split = splitsAreAdjacent ? thread % splits : thread / outputs;
  const Cell cell(product, index);
  const Offsets<3> first = {
      g.imageOrigin + cell.group * g.groups.imageStride + cell.row[Geometry::Image],
      cell.group * g.groups.weightsStride + cell.column * g.columns.weightsStride,
      static_cast<int>(g.bounds.origin + cell.row[Geometry::Position])};
  const unsigned end = g.depth.count();
  Value sum = 0;
#pragma nounroll
  for (unsigned depth = split; depth < end; depth += splits) {
    const auto at = g.depth.offsets(depth, first);
    if (!g.bounds.hold(at[Geometry::Position])) continue;
    sum += product.image.load<Value>(at[Geometry::Image]) *
           product.weights.load<Value>(at[Geometry::Other]);
  }
  if (splits == 1) return cell.finish(product, sum);
  static_cast<Value*>(product.partials)[split * outputs + index] = sum;
}

template <class Value>
__global__ void addSplits(Product product) {
  if (globalThread() >= product.outputs()) return;
  const Value* partials = static_cast<const Value*>(product.partials) + globalThread();
  Value sum = 0;
#pragma unroll 4
  for (int split = 0; split < product.splits; split++) sum += partials[split * product.outputs()];
  Cell(product, globalThread()).finish(product, sum);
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

/// Blocks run in waves, and a last wave that is nearly empty takes as long as a full one. This
/// finds the number of splits whose waves take least time, counted in steps of depth.
int splitsOfTiles(int tiles, int depth) {
  constexpr int blocksEach = 2, stepsOfBlock = 48, stepsOfPartial = 24, mostWaves = 4;
  const int wave = multiprocessors() * blocksEach;
  int best = 1;
  int64_t least = static_cast<int64_t>(divideUp(tiles, wave)) * (depth + stepsOfBlock);
  for (int waves = 1; waves <= mostWaves; waves++) {
    const int splits = min(waves * wave / tiles, depth / (4 * tileDepth));
    if (splits < 2) continue;
    const int64_t steps =
        static_cast<int64_t>(waves) * (depth / splits + stepsOfBlock + stepsOfPartial) + splits / 2;
    if (steps < least) least = steps, best = splits;
  }
  return best;
}

int splitsOfThreads(int outputs, int depth) {
  constexpr int threadsEach = 2048, leastDepth = 64, mostSplits = 1024;
  return max(1,
             min(min(multiprocessors() * threadsEach / outputs, depth / leastDepth), mostSplits));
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
  const Geometry& g = contraction.geometry;
  const bool isDouble = contraction.image.isDouble();
  const int depth = g.depth.count();
  Product product = productOf(contraction);
  const bool isTiled = g.columns.count > mostUntiledColumns && depth > 0;
  const TileKernel kernel = tileKernelFor(product.image.type, g.columns.count);
  const int tiles = divideUp(g.rows.count(), tileRows) * divideUp(g.columns.count, kernel.columns) *
                    g.groups.count;
  if (isTiled) {
    product.depthPerSplit = divideUp(depth, splitsOfTiles(tiles, depth) * tileDepth) * tileDepth;
    product.splits = divideUp(depth, product.depthPerSplit);
  } else {
    product.splits = splitsOfThreads(product.outputs(), depth);
  }

  const bool isSplit = product.splits > 1;
  const Layout partials =
      Layout::packed(computeTypeOf(contraction.image.type), {product.splits, product.outputs()});
  const libs::Scratch scratch(isSplit ? partials.bytes() : 0, stream);
  product.partials = scratch.data();
  if (isTiled) {
    Product tiled = product;
    if (isSplit) tiled.epilogue = {.output = Tensor(partials, scratch.data())};
    launch(kernel.function, dim3(tiles, product.splits), blockThreads, stream, tiled);
  } else {
    launchEach(isDouble ? contractEach<double> : contractEach<float>, partials.count(), stream,
               product, g.depth.locality(Geometry::Image) >= 1);
  }
  if (isSplit)
    launchEach(isDouble ? addSplits<double> : addSplits<float>, product.outputs(), stream, product);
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

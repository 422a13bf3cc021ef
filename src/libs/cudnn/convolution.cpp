// Each pass of a convolution as a contraction.
#include "libs/cudnn/convolution.h"

#include <numeric>

#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/contraction.h"
#include "libs/cudnn/kernels/pointwise.h"
#include "libs/cudnn/offers.h"

namespace smelt::cudnn {
namespace {

/// A true convolution is the cross-correlation with this view of its filter.
Tensor correlatingFilter(const Convolution& c) {
  Tensor filter = c.filter;
  for (int axis = 2; c.settings.mode == CUDNN_CONVOLUTION && axis < filter.rank; axis++) {
    filter = filter.slice(axis, filter.sizes[axis] - 1, filter.sizes[axis]);
    filter.strides[axis] = -filter.strides[axis];
  }
  return filter;
}

/// The channels of one group.
int inputsOf(const Convolution& c) { return c.filter.sizes[1]; }
int outputsOf(const Convolution& c) { return c.filter.sizes[0] / c.settings.groups; }

/// The rows are y's pixels, and the depth is the filter's taps and inputs. For the filter's
/// gradient they change places.
Contraction correlation(const Convolution& c, Pass pass) {
  const Tensor &x = c.x, &y = c.y, w = correlatingFilter(c);
  const bool isForward = pass == Pass::Forward;
  Contraction product{
      .image = x, .weights = isForward ? w : y, .output = isForward ? y : w, .blend = c.blend};
  Geometry& g = product.geometry;
  (isForward ? g.rows : g.depth).add({x.sizes[0], {x.strides[0], y.strides[0]}});
  (isForward ? g.depth : g.rows).add({inputsOf(c), {x.strides[1], w.strides[1]}});
  for (int axis = 2; axis < x.rank; axis++) {
    const Geometry::Walk pixels{y.sizes[axis], c.settings.strides[axis - 2], y.strides[axis]};
    const Geometry::Walk taps{w.sizes[axis], c.settings.dilations[axis - 2], w.strides[axis]};
    g.addSpatialAxis(x, axis, -c.settings.pads[axis - 2], isForward ? pixels : taps,
                     isForward ? taps : pixels);
  }
  g.columns = {outputsOf(c), isForward ? w.strides[0] : y.strides[1],
               isForward ? y.strides[1] : w.strides[0]};
  if (const int groups = c.settings.groups; groups > 1) {
    g.groups = {groups, inputsOf(c) * x.strides[1], outputsOf(c) * g.columns.weightsStride,
                outputsOf(c) * g.columns.outputStride};
  }
  return product;
}

void convolveForward(const Convolution& c, cudaStream_t stream) {
  Contraction product = correlation(c, Pass::Forward);
  if (c.z && !c.z.hasStridesOf(c.y)) {
    copy(c.z, c.y, stream);
  } else {
    product.addend = c.z;
  }
  product.bias = c.bias;
  product.rectifies = c.rectifies;
  product.propagatesNan = c.propagatesNan;
  contract(product, stream);
}

/// With a stride s, the pixels of dx at `phase`, `phase` + s and so on are reached by the same
/// taps. So each phase is a convolution of dy with stride 1, and no product is wasted on a zero.
/// This adds the spatial axes from `axis` on, and runs each combination of their phases.
void convolvePhases(const Convolution& c, const Contraction& outer, int axis, cudaStream_t stream) {
  if (axis == c.x.rank) return contract(outer, stream);
  const int pad = c.settings.pads[axis - 2], stride = c.settings.strides[axis - 2];
  const int dilation = c.settings.dilations[axis - 2], common = std::gcd(stride, dilation);
  const int size = c.x.sizes[axis], taps = c.filter.sizes[axis], tapSpacing = stride / common;
  for (int phase = 0; phase < stride && phase < size; phase++) {
    int firstTap = 0;
    while (firstTap < taps && (phase + pad - firstTap * dilation) % stride != 0) firstTap++;
    const int tapCount = (taps - firstTap + tapSpacing - 1) / tapSpacing;
    Contraction product = outer;
    product.output = outer.output.slice(axis, phase, 1);
    if (tapCount > 0) product.weights = outer.weights.slice(axis, firstTap, 1);
    product.geometry.addSpatialAxis(
        c.y, axis, (phase + pad - firstTap * dilation) / stride,
        {(size - phase - 1) / stride + 1, 1, stride * c.x.strides[axis]},
        {tapCount, -dilation / common, tapSpacing * outer.weights.strides[axis]});
    convolvePhases(c, product, axis + 1, stream);
  }
}

void convolveData(const Convolution& c, cudaStream_t stream) {
  const Tensor &dx = c.x, &dy = c.y, w = correlatingFilter(c);
  Contraction product{.image = dy, .weights = w, .output = dx, .blend = c.blend};
  Geometry& g = product.geometry;
  g.rows.add({dx.sizes[0], {dy.strides[0], dx.strides[0]}});
  g.depth.add({outputsOf(c), {dy.strides[1], w.strides[0]}});
  g.columns = {inputsOf(c), w.strides[1], dx.strides[1]};
  if (const int groups = c.settings.groups; groups > 1) {
    g.groups = {groups, outputsOf(c) * dy.strides[1], outputsOf(c) * w.strides[0],
                inputsOf(c) * dx.strides[1]};
  }
  convolvePhases(c, product, 2, stream);
}

mps::Convolution offerOf(const Convolution& c, Pass pass) {
  constexpr mps::Pass passes[] = {mps::Pass::Forward, mps::Pass::Data, mps::Pass::Filter};
  mps::Convolution offer{
      .pass = passes[static_cast<int>(pass)],
      .x = offered(c.x),
      .filter = offered(c.filter),
      .y = offered(c.y),
      .groups = c.settings.groups,
      .flipsFilter = c.settings.mode == CUDNN_CONVOLUTION,
      .blend = offered(c.blend),
      .z = offered(c.z),
      .bias = offered(c.bias),
      .function = {c.rectifies ? mps::Curve::Relu : mps::Curve::Identity, c.propagatesNan}};
  for (int i = 0; i < c.settings.rank; i++) {
    offer.window.padding[i] = c.settings.pads[i];
    offer.window.strides[i] = c.settings.strides[i];
    offer.window.dilations[i] = c.settings.dilations[i];
  }
  return offer;
}

}  // namespace

Layout convolvedSizes(const cudnnConvolutionStruct& settings, const Layout& x,
                      const Layout& filter) {
  require(x.rank == settings.rank + 2 && filter.rank == x.rank);
  require(x.sizes[1] == static_cast<int64_t>(filter.sizes[1]) * settings.groups);
  require(filter.sizes[0] % settings.groups == 0);
  Layout y = x;
  y.sizes[1] = filter.sizes[0];
  for (int i = 0; i < settings.rank; i++) {
    const int64_t padded = x.sizes[i + 2] + int64_t{2} * settings.pads[i];
    const int64_t reach = static_cast<int64_t>(filter.sizes[i + 2] - 1) * settings.dilations[i] + 1;
    require(reach <= padded && padded <= INT32_MAX);
    y.sizes[i + 2] = static_cast<int>((padded - reach) / settings.strides[i] + 1);
  }
  return y;
}

void checkSizes(const Convolution& c) {
  require(convolvedSizes(c.settings, c.x, c.filter).hasSizesOf(c.y));
  if (c.settings.rank > 3) unsupported("more than 3 spatial axes");
}

void checkTypes(const Convolution& c) {
  const cudnnDataType_t type = c.x.type, compute = c.settings.computeType;
  if (c.filter.type != type || c.y.type != type) unsupported("tensors of different types");
  if (compute != type && compute != computeTypeOf(type))
    unsupported("this compute type for such data");
}

void run(const Convolution& convolution, Pass pass, cudaStream_t stream) {
  if (mps::take(offerOf(convolution, pass), stream)) return;
  if (pass == Pass::Forward) return convolveForward(convolution, stream);
  if (pass == Pass::Data) return convolveData(convolution, stream);
  contract(correlation(convolution, Pass::Filter), stream);
}

}  // namespace smelt::cudnn

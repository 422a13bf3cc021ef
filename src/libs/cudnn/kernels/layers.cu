#include "libs/cudnn/kernels/index_space.h"
#include "libs/cudnn/kernels/layers.h"
#include "libs/cudnn/kernels/values.cuh"

namespace smelt::cudnn {
namespace {

/// `Place` is the first of the coordinates that a kernel wants.
enum Operand { X, Y, Dy, Dx, Place };

struct LayerElements {
  Elements x, y, dy, dx;
  Blend blend;

  LayerElements(const Layer& l) : x(l.x), y(l.y), dy(l.dy), dx(l.dx), blend(l.blend) {}
};

struct Range {
  int begin, end;
  __device__ int size() const { return max(end - begin, 0); }
};

struct PoolingAxis {
  int window = 1, pad = 0, stride = 1, inputs = 1, outputs = 1;
  Offsets<Place> strides = {};

  __device__ Range inputsOf(int output) const {
    const int first = output * stride - pad;
    return {max(first, 0), min(first + window, inputs)};
  }
  /// What a window covers beyond the padding never counts.
  __device__ int countAt(int output, bool countsPadding) const {
    const int first = output * stride - pad;
    return (countsPadding ? Range{first, min(first + window, inputs + pad)} : inputsOf(output))
        .size();
  }
  __device__ Range outputsOf(int input) const {
    const int padded = input + pad;
    if (padded < 0) return {0, 0};
    return {padded < window ? 0 : (padded - window) / stride + 1,
            min(padded / stride + 1, outputs)};
  }
};

struct Box {
  Range depth, height, width;

  __device__ int size() const { return depth.size() * height.size() * width.size(); }

  /// In order, until `visit` returns false.
  template <class Visit>
  __device__ void walk(const Visit& visit) const {
    int d = depth.begin, h = height.begin, w = width.begin;
#pragma nounroll
    for (int left = size(); left > 0 && visit(d, h, w); left--) {
      if (++w == width.end) w = width.begin, h++;
      if (h == height.end) h = height.begin, d++;
    }
  }
};

struct Windows {
  PoolingAxis axes[3] = {};
  bool takesMaximum, countsPadding, propagatesNan;

  __device__ Box inputsOf(int d, int h, int w) const {
    return {axes[0].inputsOf(d), axes[1].inputsOf(h), axes[2].inputsOf(w)};
  }
  __device__ Box outputsOf(int d, int h, int w) const {
    return {axes[0].outputsOf(d), axes[1].outputsOf(h), axes[2].outputsOf(w)};
  }
  __device__ int offset(Operand operand, int d, int h, int w) const {
    return d * axes[0].strides[operand] + h * axes[1].strides[operand] +
           w * axes[2].strides[operand];
  }
  /// Of the average at this output.
  __device__ int divisor(int d, int h, int w) const {
    const int count = axes[0].countAt(d, countsPadding) * axes[1].countAt(h, countsPadding) *
                      axes[2].countAt(w, countsPadding);
    return max(count, 1);
  }
};

/// Its offsets are those of the image and channel, followed by the three spatial coordinates.
using PoolingSpace = IndexSpace<Place + 3, 5>;

template <class Value>
__global__ void poolForward(LayerElements l, Windows windows, PoolingSpace space) {
  if (globalThread() >= space.count()) return;
  const auto at = space.offsets(globalThread());
  Value result = windows.takesMaximum ? -INFINITY : 0;
  windows.inputsOf(at[Place], at[Place + 1], at[Place + 2]).walk([&](int d, int h, int w) {
    const Value x = l.x.load<Value>(at[X] + windows.offset(X, d, h, w));
    result = !windows.takesMaximum                       ? result + x
             : exceeds(x, result, windows.propagatesNan) ? x
                                                         : result;
    return true;
  });
  if (!windows.takesMaximum) result /= windows.divisor(at[Place], at[Place + 1], at[Place + 2]);
  l.y.blend(at[Y], result, l.blend);
}

/// Each input gathers from the windows that hold it, so no sum needs an atomic. Of equal maxima,
/// the first has the gradient.
template <class Value>
__global__ void poolBackward(LayerElements l, Windows windows, PoolingSpace space) {
  if (globalThread() >= space.count()) return;
  const auto at = space.offsets(globalThread());
  const int own = windows.offset(X, at[Place], at[Place + 1], at[Place + 2]);
  const Value x = windows.takesMaximum ? l.x.load<Value>(at[X] + own) : 0;
  const auto isMaximumOf = [&](const Box& inputs) {
    bool isPast = false, wins = true;
    inputs.walk([&](int d, int h, int w) {
      const int offset = windows.offset(X, d, h, w);
      if (offset == own) return isPast = true;
      const Value rival = l.x.load<Value>(at[X] + offset);
      const bool nans = windows.propagatesNan;
      return wins = isPast ? !exceeds(rival, x, nans) : exceeds(x, rival, nans);
    });
    return wins;
  };
  Value sum = 0;
  windows.outputsOf(at[Place], at[Place + 1], at[Place + 2]).walk([&](int d, int h, int w) {
    const Value dy = l.dy.load<Value>(at[Dy] + windows.offset(Dy, d, h, w));
    if (!windows.takesMaximum) {
      sum += dy / windows.divisor(d, h, w);
    } else if (isMaximumOf(windows.inputsOf(d, h, w))) {
      sum += dy;
    }
    return true;
  });
  l.dx.blend(at[Dx], sum, l.blend);
}

template <class Value>
__global__ void normalizeAcrossChannels(LayerElements l, LocalResponse response,
                                        Axis<Place + 1> channels, IndexSpace<Place + 1> space) {
  if (globalThread() >= space.count()) return;
  const auto at = space.offsets(globalThread());
  const int own = at[Place], behind = (response.window - 1) / 2, ahead = response.window / 2;
  const auto load = [&](const Elements& tensor, Operand operand, int channel) {
    return tensor.load<Value>(at[operand] + (channel - own) * channels.strides[operand]);
  };
  const auto clamp = [&](int first, int last) {
    return Range{max(first, 0), min(last + 1, channels.size)};
  };
  const Value alpha = as<Value>(response.alpha), beta = as<Value>(response.beta);
  const Value x = load(l.x, X, own);
  // The gradient has a term for each output whose window holds this channel.
  const Range outputs = l.dx ? clamp(own - ahead, own + behind) : clamp(own, own);
  Value result = 0;
#pragma nounroll
  for (int output = outputs.begin; output < outputs.end; output++) {
    const Range inputs = clamp(output - behind, output + ahead);
    Value base = as<Value>(response.k);
#pragma nounroll
    for (int input = inputs.begin; input < inputs.end; input++) {
      const Value neighbour = load(l.x, X, input);
      base += alpha * neighbour * neighbour;
    }
    const Value factor = exp2(-beta * log2(base));
    if (!l.dx) return l.y.blend(at[Y], x * factor, l.blend);
    const Value slope = (output == own) - 2 * alpha * beta * x * load(l.x, X, output) / base;
    result += load(l.dy, Dy, output) * factor * slope;
  }
  l.dx.blend(at[Dx], result, l.blend);
}

struct Normalization {
  Elements output, x, other;  ///< `other` is z, or dy.
  const void *scale, *mean, *inverseDeviation, *bias, *sum, *weightedSum;
  Blend blend;
  Scalar share;  ///< Of each element in its channel's mean.
  bool rectifies;
};

template <class Value>
__global__ void normalizeEach(Normalization n, IndexSpace<4> space) {
  enum { Output, Input, Other, Channel };
  if (globalThread() >= space.count()) return;
  const auto at = space.offsets(globalThread());
  const auto own = [&](const void* values) {
    return static_cast<const Value*>(values)[at[Channel]];
  };
  const Value inverse = own(n.inverseDeviation), other = n.other.loadOptional<Value>(at[Other]);
  const Value normal = (n.x.load<Value>(at[Input]) - own(n.mean)) * inverse;
  Value result;
  if (n.sum == nullptr) {
    result = normal * own(n.scale) + own(n.bias) + other;
    if (n.rectifies) result = rectify(result, true);
  } else {
    const Value common = own(n.sum) + normal * inverse * own(n.weightedSum);
    result = own(n.scale) * inverse * (other - common * as<Value>(n.share));
  }
  n.output.blend(at[Output], result, n.blend);
}

}  // namespace

void pool(const Pooling& pooling, const Layer& l, cudaStream_t stream) {
  Windows windows{.takesMaximum = pooling.takesMaximum(),
                  .countsPadding = pooling.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
                  .propagatesNan = pooling.nans == CUDNN_PROPAGATE_NAN};
  const Tensor &output = l.dx ? l.dx : l.y, &inputs = l.dx ? l.dx : l.x,
               &outputs = l.dx ? l.dy : l.y;
  const Operand written = l.dx ? Dx : Y;
  PoolingSpace space(written);
  for (int axis = 0; axis < output.rank; axis++) {
    const auto [size, strides] = axisOf(axis, output.sizes[axis], l.x, l.y, l.dy, l.dx);
    Axis<Place + 3> along{size, {strides[X], strides[Y], strides[Dy], strides[Dx]}};
    if (axis >= 2) {
      const int i = axis - 2, place = i + 3 - pooling.rank;
      windows.axes[place] = {pooling.window[i],  pooling.pads[i],     pooling.strides[i],
                             inputs.sizes[axis], outputs.sizes[axis], strides};
      along.strides = {};
      along.strides[written] = strides[written];
      along.strides[Place + place] = 1;
    }
    space.add(along);
  }
  const auto forward = output.isDouble() ? poolForward<double> : poolForward<float>;
  const auto backward = output.isDouble() ? poolBackward<double> : poolBackward<float>;
  launchEach(l.dx ? backward : forward, space.count(), stream, l, windows, space);
}

void normalizeResponse(const LocalResponse& response, const Layer& l, cudaStream_t stream) {
  Layout channelNumbers = l.x;
  for (int axis = 0; axis < l.x.rank; axis++) channelNumbers.strides[axis] = axis == 1;
  const auto space = elementsOf(l.x, l.y, l.dy, l.dx, channelNumbers);
  LocalResponse scaled = response;
  scaled.alpha = response.alpha.wide / response.window;
  launchEach(l.x.isDouble() ? normalizeAcrossChannels<double> : normalizeAcrossChannels<float>,
             space.count(), stream, l, scaled,
             axisOf(1, l.x.sizes[1], l.x, l.y, l.dy, l.dx, channelNumbers), space);
}

void normalizeBatch(const Channels& c, const Layer& l, const Tensor& z, bool rectifies,
                    cudaStream_t stream) {
  const Tensor &output = l.dx ? l.dx : l.y, &other = l.dx ? l.dy : z;
  const Normalization normalization{output,
                                    l.x,
                                    other,
                                    c.scale.data,
                                    c.mean.data,
                                    c.inverseDeviation.data,
                                    c.bias.data,
                                    c.sum.data,
                                    c.weightedSum.data,
                                    l.blend,
                                    shareOfEach(l.x, c.scale),
                                    rectifies};
  const auto space = elementsOf(output, l.x, other, c.scale);
  launchEach(output.isDouble() ? normalizeEach<double> : normalizeEach<float>, space.count(),
             stream, normalization, space);
}

}  // namespace smelt::cudnn

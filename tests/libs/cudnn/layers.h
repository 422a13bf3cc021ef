// The sweep's activations, softmax, pooling, normalisations and dropout.
#pragma once

#include "tensors.h"

/// A layer's tensors. The gradient starts from `y`, which is the output with no alpha or beta.
struct Layer {
  Scalar one, zero, alpha, beta;
  Tensor x, y, blended, dy, dx;

  Layer(Case& c, Type type, Layout layout, const Sizes& xSizes, const Sizes& ySizes)
      : one(type, 1),
        zero(type, 0),
        alpha(chooseAlpha(c, type)),
        beta(chooseBeta(c, type)),
        x(c, type, xSizes, layout, -3, 3),
        y(output(c, type, ySizes, layout)),
        blended(output(c, type, ySizes, layout, beta.wide)),
        dy(c, type, ySizes, layout),
        dx(output(c, type, xSizes, layout, beta.wide)) {}

  /// `call` is an entry point, and `leading` its arguments between the handle and alpha.
  template <class Call, class... Leading>
  void forward(Case& c, Call call, const Leading&... leading) const {
    report(c, call(dnn(), leading..., one, x.desc, x.data, zero, y.desc, y.data), {y});
    report(c, call(dnn(), leading..., alpha, x.desc, x.data, beta, y.desc, blended.data),
           {blended});
  }
  template <class Call, class... Leading>
  void backward(Case& c, Call call, const Leading&... leading) const {
    report(c,
           call(dnn(), leading..., alpha, y.desc, y.data, dy.desc, dy.data, x.desc, x.data, beta,
                dx.desc, dx.data),
           {dx});
  }
};

inline Layer chooseLayer(Case& c, Type type, Layout lastLayout, int mostChannels = 12) {
  const Sizes sizes = chooseSizes(c, c.choose("rank", {4, 4, 5}), mostChannels);
  return {c, type, chooseLayout(c, lastLayout), sizes, sizes};
}

inline void activate(Case& c) {
  const cudnnActivationMode_t modes[] = {CUDNN_ACTIVATION_ELU,  CUDNN_ACTIVATION_SIGMOID,
                                         CUDNN_ACTIVATION_TANH, CUDNN_ACTIVATION_CLIPPED_RELU,
                                         CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_SWISH};
  const ActivationDescriptor activation;
  must(cudnnSetActivationDescriptor(activation, c.note("mode", modes[c.number % 6]),
                                    CUDNN_NOT_PROPAGATE_NAN, 1.5));
  must(cudnnSetActivationDescriptorSwishBeta(activation, 0.75));
  const Layer layer = chooseLayer(c, chooseType(c), Gapped);
  layer.forward(c, cudnnActivationForward, activation);
  layer.backward(c, cudnnActivationBackward, activation);
}

/// Which of x and y a gradient is taken from, as matters after a forward pass in place.
inline void differentiateUnrelated(Case& c) {
  Layer layer(c, floatType, ChannelsFirst, {2, 3, 4, 4}, {2, 3, 4, 4});
  layer.y.data = c.randomArray(CUDA_R_32F, layer.y.span, -2, 2);
  const auto mode = c.note("mode", static_cast<cudnnActivationMode_t>(c.number));
  if (mode == CUDNN_ACTIVATION_IDENTITY) {  // It has no gradient, so max pooling takes its turn.
    const PoolingDescriptor pooling;
    must(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_NOT_PROPAGATE_NAN, 3, 3, 1,
                                     1, 1, 1));
    return layer.backward(c, cudnnPoolingBackward, pooling);
  }
  const ActivationDescriptor activation;
  must(cudnnSetActivationDescriptor(activation, mode, CUDNN_NOT_PROPAGATE_NAN, 1.5));
  layer.backward(c, cudnnActivationBackward, activation);
}

inline void softmax(Case& c) {
  const auto algorithm = c.note("algorithm", static_cast<cudnnSoftmaxAlgorithm_t>(c.number % 3));
  const auto mode = c.choose("mode", {CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL});
  const Type type = chooseType(c);
  // In double, with five axes and channels last, NVIDIA's library leaves most outputs unwritten.
  const Layout lastLayout = type.id == CUDNN_DATA_DOUBLE ? ChannelsFirst : Gapped;
  const Layer l = chooseLayer(c, type, lastLayout, c.number % 5 == 4 ? 300 : 12);
  l.forward(c, cudnnSoftmaxForward, algorithm, mode);
  report(c,
         cudnnSoftmaxBackward(dnn(), algorithm, mode, l.alpha, l.y.desc, l.y.data, l.dy.desc,
                              l.dy.data, l.beta, l.dx.desc, l.dx.data),
         {l.dx});
}

inline void pool(Case& c) {
  const Type type = chooseType(c);
  const auto mode = c.note("mode", static_cast<cudnnPoolingMode_t>(c.number % 4));
  const int axes = c.choose("axes", {2, 2, 3});
  Sizes xSizes = chooseSizes(c, axes + 2), window, pads, strides;
  for (int axis = 0; axis < axes; axis++) {
    window.push_back(c.choose("window", 1, 4));
    pads.push_back(c.choose("pad", 0, window.back() - 1));
    strides.push_back(c.choose("stride", 1, 3));
    xSizes[axis + 2] = std::max(xSizes[axis + 2], window.back());
  }
  const PoolingDescriptor pooling;
  must(cudnnSetPoolingNdDescriptor(pooling, mode, CUDNN_NOT_PROPAGATE_NAN, axes, window.data(),
                                   pads.data(), strides.data()));
  Sizes ySizes(axes + 2);
  must(cudnnGetPoolingNdForwardOutputDim(pooling, Tensor(c, type, xSizes).desc, axes + 2,
                                         ySizes.data()));
  c.exact(static_cast<long long>(product(ySizes)));
  Layer layer(c, type, chooseLayout(c), xSizes, ySizes);
  if (c.choose("ties", 0, 1)) layer.x.data = c.randomArray(type.element, layer.x.span, 0, 0.05);
  layer.forward(c, cudnnPoolingForward, pooling);
  layer.backward(c, cudnnPoolingBackward, pooling);
}

inline void normalizeLocally(Case& c) {
  const LRNDescriptor lrn;
  const int window = c.choose("window", 1, 8);
  must(cudnnSetLRNDescriptor(lrn, window, 0.5, c.choose("power", {0.75, 1.25}), 2));
  const Layer layer = chooseLayer(c, chooseType(c, false), ChannelsFirst);
  layer.forward(c, cudnnLRNCrossChannelForward, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1);
  layer.backward(c, cudnnLRNCrossChannelBackward, lrn, CUDNN_LRN_CROSS_CHANNEL_DIM1);
}

/// Batch normalisation's tensors that have a value for each channel.
struct Channels {
  Tensor scale, bias, mean, variance, savedMean, savedInverse, dScale, dBias;
  cudnnTensorDescriptor_t desc = scale.desc;

  Channels(Case& c, Type type, const Sizes& sizes, double beta)
      : scale(c, type, sizes),
        bias(c, type, sizes),
        mean(c, type, sizes),
        variance(c, type, sizes, ChannelsFirst, 0.5, 2),
        savedMean(output(c, type, sizes, ChannelsFirst)),
        savedInverse(output(c, type, sizes, ChannelsFirst)),
        dScale(output(c, type, sizes, ChannelsFirst, beta)),
        dBias(output(c, type, sizes, ChannelsFirst, beta)) {}
};

inline Sizes derivedSizes(Case& c, const Tensor& x, cudnnBatchNormMode_t mode) {
  const TensorDescriptor derived;
  must(cudnnDeriveBNTensorDescriptor(derived, x.desc, mode));
  cudnnDataType_t type{};
  int rank = 0;
  Sizes sizes(x.sizes.size()), strides(sizes.size());
  must(cudnnGetTensorNdDescriptor(derived, static_cast<int>(sizes.size()), &type, &rank,
                                  sizes.data(), strides.data()));
  c.exact(type);
  return sizes;
}

inline void normalizeBatch(Case& c) {
  const Type type = chooseType(c);
  const auto mode = c.note("mode", static_cast<cudnnBatchNormMode_t>((c.number + 1) % 3));
  Sizes sizes = chooseSizes(c, c.choose("rank", {4, 4, 5}));
  sizes[0] += c.number % 8 == 7 ? 90 : 3;
  const Layer l(c, type, chooseLayout(c), sizes, sizes);
  const Scalar parameterAlpha = chooseAlpha(c, type), parameterBeta = chooseBeta(c, type);
  const Channels p(c, computeType(type), derivedSizes(c, l.x, mode), parameterBeta.wide);
  const double epsilon = c.choose("epsilon", {1e-3, 0.25});
  const bool saves = c.choose("saves", 0, 2) != 0;
  void* savedMean = saves ? p.savedMean.data.data : nullptr;
  void* savedInverse = saves ? p.savedInverse.data.data : nullptr;
  report(c,
         cudnnBatchNormalizationForwardInference(
             dnn(), mode, l.alpha, l.zero, l.x.desc, l.x.data, l.y.desc, l.y.data, p.desc,
             p.scale.data, p.bias.data, p.mean.data, p.variance.data, epsilon),
         {l.y});
  report(c,
         cudnnBatchNormalizationForwardTraining(
             dnn(), mode, l.alpha, l.beta, l.x.desc, l.x.data, l.y.desc, l.blended.data, p.desc,
             p.scale.data, p.bias.data, c.choose("factor", {1., .25}), p.mean.data, p.variance.data,
             epsilon, savedMean, savedInverse),
         {l.blended, p.mean, p.variance, p.savedMean, p.savedInverse});
  report(c,
         cudnnBatchNormalizationBackward(dnn(), mode, l.alpha, l.beta, parameterAlpha,
                                         parameterBeta, l.x.desc, l.x.data, l.dy.desc, l.dy.data,
                                         l.dx.desc, l.dx.data, p.desc, p.scale.data, p.dScale.data,
                                         p.dBias.data, epsilon, savedMean, savedInverse),
         {l.dx, p.dScale, p.dBias});
}

/// NVIDIA's library fuses only in half, with channels last and a multiple of 4.
inline void normalizeBatchFused(Case& c) {
  const auto ops = c.note("ops", static_cast<cudnnBatchNormOps_t>(2 - c.number % 3));
  const auto mode = CUDNN_BATCHNORM_SPATIAL_PERSISTENT;
  Sizes sizes = chooseSizes(c, 4, 5);
  sizes[0] += 3;
  sizes[1] *= 4;
  const Layer l(c, halfType, ChannelsLast, sizes, sizes);
  const Tensor z(c, halfType, sizes, ChannelsLast), dz(c, halfType, sizes, ChannelsLast);
  const Channels p(c, floatType, derivedSizes(c, l.x, mode), 0);
  const ActivationDescriptor relu;
  must(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
  const cudnnTensorDescriptor_t all = l.x.desc;
  size_t forwardBytes = 0, backwardBytes = 0, reserveBytes = 0;
  c.exact(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(dnn(), mode, ops, all, all, all,
                                                                   p.desc, relu, &forwardBytes));
  c.exact(cudnnGetBatchNormalizationBackwardExWorkspaceSize(dnn(), mode, ops, all, all, all, all,
                                                            all, p.desc, relu, &backwardBytes));
  c.exact(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(dnn(), mode, ops, relu, all,
                                                               &reserveBytes));
  void* reserve = c.allocate(reserveBytes);
  report(
      c,
      cudnnBatchNormalizationForwardTrainingEx(
          dnn(), mode, ops, l.one, l.zero, all, l.x.data, all, z.data, all, l.y.data, p.desc,
          p.scale.data, p.bias.data, 0.5, p.mean.data, p.variance.data, 1e-3, p.savedMean.data,
          p.savedInverse.data, relu, c.allocate(forwardBytes), forwardBytes, reserve, reserveBytes),
      {l.y, p.mean, p.variance});
  report(c,
         cudnnBatchNormalizationBackwardEx(
             dnn(), mode, ops, l.one, l.zero, l.one, l.zero, all, l.x.data, all, l.y.data, all,
             l.dy.data, all, dz.data, all, l.dx.data, p.desc, p.scale.data, p.bias.data,
             p.dScale.data, p.dBias.data, 1e-3, p.savedMean.data, p.savedInverse.data, relu,
             c.allocate(backwardBytes), backwardBytes, reserve, reserveBytes),
         {l.dx, dz, p.dScale, p.dBias});
}

inline DropoutDescriptor seededDropout(Case& c, float rate) {
  size_t bytes = 0;
  must(cudnnDropoutGetStatesSize(dnn(), &bytes));
  const DropoutDescriptor dropout;
  must(cudnnSetDropoutDescriptor(dropout, dnn(), rate, c.allocate(bytes), bytes, 7));
  return dropout;
}

/// The masks differ from NVIDIA's, so this compares what must hold of any mask.
inline void dropOut(Case& c) {
  const Type type = chooseType(c, false);
  const float rates[] = {0.5F, 0.75F, 0, 1, 0.875F};
  const float rate = c.note("rate", rates[c.number % 5]);
  const Tensor x(c, type, {4, 10, 16, 16}, chooseLayout(c, ChannelsLast), 1, 2);
  size_t bytes = 0;
  must(cudnnDropoutGetReserveSpaceSize(x.desc, &bytes));
  void* reserve = c.allocate(bytes);
  const auto apply = [&](auto call, const DropoutDescriptor& dropout) {
    const Array y = c.nanArray(type.element, x.span);
    c.exact(call(dnn(), dropout, x.desc, x.data, x.desc, y, reserve, bytes));
    return y.read();
  };
  const DropoutDescriptor dropout = seededDropout(c, rate);
  const std::vector<double> input = x.data.read(), y = apply(cudnnDropoutForward, dropout);
  int dropped = 0, wrong = 0;
  for (size_t i = 0; i < y.size(); i++) {
    dropped += y[i] == 0;
    wrong += y[i] != 0 && y[i] != input[i] / (1 - rate);
  }
  c.exact(wrong);
  c.exact(std::abs(dropped / static_cast<double>(y.size()) - rate) < 0.02);
  c.exact(apply(cudnnDropoutBackward, dropout) == y);
  c.exact(apply(cudnnDropoutForward, dropout) == y);
  c.exact(apply(cudnnDropoutForward, seededDropout(c, rate)) == y);
}

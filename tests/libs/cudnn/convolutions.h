// The sweep's convolutions.
#pragma once

#include "tensors.h"

struct Convolution {
  Type type;
  Layout layout;
  ConvolutionDescriptor desc;
  Sizes xSizes, wSizes, ySizes;

  /// A 1-D convolution has a height of 1, as NVIDIA's library wants.
  Convolution(Case& c, Layout lastLayout, bool withBfloat = true)
      : type(chooseType(c, withBfloat)),
        layout(chooseLayout(c, type.id == CUDNN_DATA_DOUBLE ? ChannelsFirst : lastLayout)) {
    const int axes = c.choose("axes", {1, 2, 2, 2, 3});
    const int groups = c.choose("groups", {1, 1, 1, 2, 5});
    // Later cases are large enough for every tile, and to split their depth.
    const int most = c.number < 40 || groups > 1 ? 12 : c.choose("most", {40, 150});
    const int inputs = c.choose("c", 1, most), outputs = c.choose("k", 1, most);
    const bool isDepthwise = groups > 1 && c.choose("depthwise", 0, 1) != 0;
    const int batch = c.choose("n", 1, 3);
    wSizes = {groups * (isDepthwise ? 1 : outputs), isDepthwise ? 1 : inputs};
    xSizes = {batch, groups * wSizes[1]};
    ySizes = {batch, wSizes[0]};
    if (axes == 1) addAxis(1, 1, 0, 1, 1);
    for (int axis = 0; axis < axes; axis++) {
      const int taps = c.choose("r", 1, axes == 3 ? 3 : 5), pad = c.choose("pad", 0, 2);
      const int stride = c.choose("stride", {1, 1, 2, 3});
      const int dilation = c.choose("dilation", {1, 1, 1, 2, 3});
      const int least = std::max(1, (taps - 1) * dilation + 1 - 2 * pad);
      addAxis(c.choose("size", least, least + 36 / axes / axes + 2), taps, pad, stride, dilation);
    }
    const auto mode = c.choose("mode", {CUDNN_CONVOLUTION, CUDNN_CROSS_CORRELATION});
    must(cudnnSetConvolutionNdDescriptor(desc, static_cast<int>(pads_.size()), pads_.data(),
                                         strides_.data(), dilations_.data(), mode,
                                         computeType(type).id));
    must(cudnnSetConvolutionGroupCount(desc, groups));
    if (type.id == CUDNN_DATA_FLOAT) must(cudnnSetConvolutionMathType(desc, CUDNN_FMA_MATH));
  }

 private:
  void addAxis(int size, int taps, int pad, int stride, int dilation) {
    xSizes.push_back(size);
    wSizes.push_back(taps);
    ySizes.push_back((size + 2 * pad - (taps - 1) * dilation - 1) / stride + 1);
    pads_.push_back(pad);
    strides_.push_back(stride);
    dilations_.push_back(dilation);
  }

  Sizes pads_, strides_, dilations_;
};

inline void convolveForward(Case& c) {
  const Convolution conv(c, Gapped);
  const Scalar alpha = chooseAlpha(c, conv.type), beta = chooseBeta(c, conv.type);
  const Tensor x(c, conv.type, conv.xSizes, conv.layout);
  const Filter w(c, conv.type, conv.wSizes, conv.layout);
  Sizes sizes(conv.ySizes.size());
  c.exact(cudnnGetConvolutionNdForwardOutputDim(conv.desc, x.desc, w.desc,
                                                static_cast<int>(sizes.size()), sizes.data()));
  c.exact(sizes == conv.ySizes);
  const Tensor y = output(c, conv.type, conv.ySizes, conv.layout, beta.wide);
  cudnnConvolutionFwdAlgoPerf_t best{};
  int count = 0;
  c.exact(cudnnGetConvolutionForwardAlgorithm_v7(dnn(), x.desc, w.desc, conv.desc, y.desc, 1,
                                                 &count, &best));
  report(c,
         cudnnConvolutionForward(dnn(), alpha, x.desc, x.data, w.desc, w.data, conv.desc, best.algo,
                                 c.allocate(best.memory), best.memory, beta, y.desc, y.data),
         {y});
}

inline void convolveData(Case& c) {
  const Convolution conv(c, ChannelsLast);
  const Scalar alpha = chooseAlpha(c, conv.type), beta = chooseBeta(c, conv.type);
  const Tensor dy(c, conv.type, conv.ySizes, conv.layout);
  const Filter w(c, conv.type, conv.wSizes, conv.layout);
  const Tensor dx = output(c, conv.type, conv.xSizes, conv.layout, beta.wide);
  cudnnConvolutionBwdDataAlgoPerf_t best{};
  int count = 0;
  c.exact(cudnnGetConvolutionBackwardDataAlgorithm_v7(dnn(), w.desc, dy.desc, conv.desc, dx.desc, 1,
                                                      &count, &best));
  report(c,
         cudnnConvolutionBackwardData(dnn(), alpha, w.desc, w.data, dy.desc, dy.data, conv.desc,
                                      best.algo, c.allocate(best.memory), best.memory, beta,
                                      dx.desc, dx.data),
         {dx});
}

inline void convolveFilter(Case& c) {
  const Convolution conv(c, ChannelsLast);
  const Scalar alpha = chooseAlpha(c, conv.type), beta = chooseBeta(c, conv.type);
  const Tensor x(c, conv.type, conv.xSizes, conv.layout);
  const Tensor dy(c, conv.type, conv.ySizes, conv.layout);
  Filter dw(c, conv.type, conv.wSizes, conv.layout);
  if (beta.wide == 0) dw.data = c.nanArray(conv.type.element, product(conv.wSizes));
  cudnnConvolutionBwdFilterAlgoPerf_t best{};
  int count = 0;
  c.exact(cudnnGetConvolutionBackwardFilterAlgorithm_v7(dnn(), x.desc, dy.desc, conv.desc, dw.desc,
                                                        1, &count, &best));
  c.exact(cudnnConvolutionBackwardFilter(dnn(), alpha, x.desc, x.data, dy.desc, dy.data, conv.desc,
                                         best.algo, c.allocate(best.memory), best.memory, beta,
                                         dw.desc, dw.data));
  c.close(dw.data, conv.type.tolerance);
}

inline Sizes channelSizes(const Sizes& sizes) {
  Sizes channels(sizes.size(), 1);
  channels[1] = sizes[1];
  return channels;
}

inline void convolveBias(Case& c) {
  const Convolution conv(c, Gapped, false);
  const Scalar alpha = chooseAlpha(c, conv.type), beta = chooseBeta(c, conv.type);
  const Tensor dy(c, conv.type, conv.ySizes, conv.layout);
  const Tensor db = output(c, conv.type, channelSizes(conv.ySizes), ChannelsFirst, beta.wide);
  report(c, cudnnConvolutionBackwardBias(dnn(), alpha, dy.desc, dy.data, beta, db.desc, db.data),
         {db});
}

inline void convolveFused(Case& c) {
  const Convolution conv(c, ChannelsLast);
  const Scalar alpha1 = chooseAlpha(c, conv.type), alpha2 = chooseBeta(c, conv.type);
  const Tensor x(c, conv.type, conv.xSizes, conv.layout);
  const Filter w(c, conv.type, conv.wSizes, conv.layout);
  const Tensor z(c, conv.type, conv.ySizes, conv.layout);
  const Tensor bias(c, conv.type, channelSizes(conv.ySizes));
  const Tensor y = c.choose("inPlace", 0, 1) ? z : output(c, conv.type, conv.ySizes, conv.layout);
  const ActivationDescriptor activation;
  const auto mode = c.choose("activation", {CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_IDENTITY});
  must(cudnnSetActivationDescriptor(activation, mode, CUDNN_NOT_PROPAGATE_NAN, 0));
  const auto algorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
  const size_t bytes = 32 << 20;
  report(c,
         cudnnConvolutionBiasActivationForward(
             dnn(), alpha1, x.desc, x.data, w.desc, w.data, conv.desc, algorithm, c.allocate(bytes),
             bytes, alpha2, z.desc, z.data, bias.desc, bias.data, activation, y.desc, y.data),
         {y});
}

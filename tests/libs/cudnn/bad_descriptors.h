// The sweep's bad descriptors, and what the getters return.
#pragma once

#include "bad_calls.h"

template <class Enum>
Enum invalid() {
  int value = 99;
  return reinterpret_cast<Enum&>(value);
}

inline void exactly(Case& c, std::initializer_list<long long> values) {
  for (const long long value : values) c.exact(value);
}

inline void describeTensors(Case& c) {
  const TensorDescriptor t;
  const auto nchw = CUDNN_TENSOR_NCHW;
  const auto single = CUDNN_DATA_FLOAT;
  const int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, zeros[9] = {}, sizes[] = {2, 3, 4, 5, 6};
  exactly(c, {cudnnSetTensor4dDescriptor(nullptr, nchw, single, 1, 1, 1, 1),
              cudnnSetTensor4dDescriptor(t, invalid<cudnnTensorFormat_t>(), single, 1, 1, 1, 1),
              cudnnSetTensor4dDescriptor(t, nchw, invalid<cudnnDataType_t>(), 1, 1, 1, 1),
              cudnnSetTensor4dDescriptor(t, nchw, single, 0, 1, 1, 1),
              cudnnSetTensor4dDescriptor(t, nchw, single, 1, -1, 1, 1),
              cudnnSetTensor4dDescriptor(t, nchw, single, 2, 2048, 2048, 2048),
              cudnnSetTensor4dDescriptor(t, CUDNN_TENSOR_NCHW_VECT_C, single, 1, 4, 1, 1),
              cudnnSetTensor4dDescriptor(t, nchw, CUDNN_DATA_INT8, 1, 4, 1, 1),
              cudnnSetTensor4dDescriptorEx(t, single, 2, 2, 2, 2, 8, 4, 2, 0),
              cudnnSetTensor4dDescriptorEx(t, single, 2, 2, 2, 2, 8, 4, -2, 1),
              cudnnSetTensorNdDescriptor(t, single, 4, zeros, ones),
              cudnnSetTensorNdDescriptor(t, single, 4, ones, zeros),
              cudnnSetTensorNdDescriptor(t, single, 4, sizes, ones),
              cudnnDestroyTensorDescriptor(nullptr)});
  for (const int rank : {-1, 0, 1, 2, 3, 8, 9}) {
    exactly(c, {cudnnSetTensorNdDescriptor(t, single, rank, ones, ones),
                cudnnSetTensorNdDescriptorEx(t, nchw, single, rank, ones)});
  }
  for (const int rank : {3, 4, 5}) {
    cudnnDataType_t type{};
    int found = 0, v[10] = {};
    size_t bytes = 0;
    exactly(c, {cudnnSetTensorNdDescriptorEx(t, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, rank, sizes),
                cudnnGetTensorNdDescriptor(t, 4, &type, &found, v, v + 5),
                type,
                found,
                v[2],
                v[3],
                v[4],
                v[5],
                v[6],
                v[7],
                cudnnGetTensorSizeInBytes(t, &bytes),
                static_cast<int>(bytes),
                cudnnGetTensor4dDescriptor(t, &type, v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6,
                                           v + 7),
                v[0],
                v[1],
                v[2],
                v[3],
                v[4],
                v[5],
                v[6],
                v[7]});
  }
}

inline void describeFilters(Case& c) {
  const FilterDescriptor f;
  const auto single = CUDNN_DATA_FLOAT;
  const int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  exactly(c, {cudnnSetFilter4dDescriptor(nullptr, single, CUDNN_TENSOR_NCHW, 1, 1, 1, 1),
              cudnnSetFilter4dDescriptor(f, single, CUDNN_TENSOR_NCHW, 1, 0, 1, 1),
              cudnnSetFilter4dDescriptor(f, single, invalid<cudnnTensorFormat_t>(), 1, 1, 1, 1),
              cudnnSetFilter4dDescriptor(f, invalid<cudnnDataType_t>(), CUDNN_TENSOR_NCHW, 1, 1, 1,
                                         1)});
  for (const int rank : {0, 1, 2, 3, 8, 9}) {
    c.exact(cudnnSetFilterNdDescriptor(f, single, CUDNN_TENSOR_NCHW, rank, ones));
  }
  cudnnDataType_t type{};
  cudnnTensorFormat_t format{};
  int v[4] = {};
  size_t bytes = 0;
  exactly(
      c, {cudnnSetFilter4dDescriptor(f, CUDNN_DATA_DOUBLE, CUDNN_TENSOR_NHWC, 2, 3, 4, 5),
          cudnnGetFilter4dDescriptor(f, &type, &format, v, v + 1, v + 2, v + 3), type, format, v[0],
          v[1], v[2], v[3], cudnnGetFilterSizeInBytes(f, &bytes), static_cast<int>(bytes)});
}

inline void describeConvolutions(Case& c) {
  const ConvolutionDescriptor d;
  const auto mode = CUDNN_CONVOLUTION;
  const auto single = CUDNN_DATA_FLOAT;
  const int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  exactly(c,
          {cudnnSetConvolution2dDescriptor(d, -1, 0, 1, 1, 1, 1, mode, single),
           cudnnSetConvolution2dDescriptor(d, 0, 0, 0, 1, 1, 1, mode, single),
           cudnnSetConvolution2dDescriptor(d, 0, 0, 1, 1, 1, 0, mode, single),
           cudnnSetConvolution2dDescriptor(d, 0, 0, 1, 1, 1, 1, invalid<cudnnConvolutionMode_t>(),
                                           single),
           cudnnSetConvolution2dDescriptor(d, 0, 0, 1, 1, 1, 1, mode, invalid<cudnnDataType_t>()),
           cudnnSetConvolutionGroupCount(d, 0), cudnnSetConvolutionGroupCount(d, -1),
           cudnnSetConvolutionGroupCount(d, 1),
           cudnnSetConvolutionMathType(d, invalid<cudnnMathType_t>())});
  for (const int rank : {-1, 0, 1, 4, 6, 7, 9}) {
    c.exact(cudnnSetConvolutionNdDescriptor(d, rank, ones, ones, ones, mode, single));
  }
  const Tensor x(c, floatType, {2, 6, 5, 7});
  for (const Sizes& sizes : {Sizes{4, 6, 3, 3},
                             {4, 3, 3, 3},
                             {4, 5, 3, 3},
                             {4, 6, 6, 3},
                             {4, 6, 9, 3},
                             {4, 6, 3, 3, 3}}) {
    const Filter w(c, floatType, sizes, ChannelsFirst);
    int v[4] = {};
    must(cudnnSetConvolution2dDescriptor(d, 0, 1, 1, 2, 1, 2, mode, single));
    const auto status =
        cudnnGetConvolution2dForwardOutputDim(d, x.desc, w.desc, v, v + 1, v + 2, v + 3);
    c.exact(status);
    if (status == CUDNN_STATUS_SUCCESS) exactly(c, {v[0], v[1], v[2], v[3]});
  }
  int counts[3] = {};
  exactly(c, {cudnnGetConvolutionForwardAlgorithmMaxCount(dnn(), counts),
              cudnnGetConvolutionBackwardDataAlgorithmMaxCount(dnn(), counts + 1),
              cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(dnn(), counts + 2)});
  const Filter w(c, floatType, {4, 6, 3, 3}, ChannelsFirst);
  const Tensor y(c, floatType, {2, 4, 3, 3});
  for (const int capacity : {0, 1, 3}) {
    cudnnConvolutionFwdAlgoPerf_t results[3] = {};
    int count = 0;
    exactly(c, {cudnnFindConvolutionForwardAlgorithm(dnn(), x.desc, w.desc, d, y.desc, capacity,
                                                     &count, results),
                count, results[0].status});
  }
}

inline void describeLayers(Case& c) {
  const Settings s(c);
  const auto nans = CUDNN_PROPAGATE_NAN;
  const auto badNans = invalid<cudnnNanPropagation_t>();
  const auto max = CUDNN_POOLING_MAX;
  const int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, zeros[9] = {};
  exactly(c, {cudnnSetActivationDescriptor(s.relu, invalid<cudnnActivationMode_t>(), nans, 0),
              cudnnSetActivationDescriptor(s.relu, CUDNN_ACTIVATION_RELU, badNans, 0),
              cudnnSetPooling2dDescriptor(s.pooling, invalid<cudnnPoolingMode_t>(), nans, 2, 2, 0,
                                          0, 1, 1),
              cudnnSetPooling2dDescriptor(s.pooling, max, badNans, 2, 2, 0, 0, 1, 1),
              cudnnSetPooling2dDescriptor(s.pooling, max, nans, 0, 2, 0, 0, 1, 1),
              cudnnSetPooling2dDescriptor(s.pooling, max, nans, 2, 2, -1, 0, 1, 1),
              cudnnSetPooling2dDescriptor(s.pooling, max, nans, 2, 2, 0, 0, 0, 1),
              cudnnSetPooling2dDescriptor(s.pooling, max, nans, 2, 2, 2, 2, 1, 1),
              cudnnSetLRNDescriptor(s.lrn, 0, 1, 1, 1),
              cudnnSetLRNDescriptor(s.lrn, 17, 1, 1, 1),
              cudnnSetLRNDescriptor(s.lrn, 3, 1, 0.001, 1),
              cudnnSetLRNDescriptor(s.lrn, 3, 1, 1, 0),
              cudnnSetOpTensorDescriptor(s.operation, invalid<cudnnOpTensorOp_t>(),
                                         CUDNN_DATA_FLOAT, nans),
              cudnnSetOpTensorDescriptor(s.operation, CUDNN_OP_TENSOR_ADD, CUDNN_DATA_HALF, nans),
              cudnnSetReduceTensorDescriptor(s.reduction, invalid<cudnnReduceTensorOp_t>(),
                                             CUDNN_DATA_FLOAT, nans, CUDNN_REDUCE_TENSOR_NO_INDICES,
                                             CUDNN_32BIT_INDICES),
              cudnnSetReduceTensorDescriptor(s.reduction, CUDNN_REDUCE_TENSOR_MAX, CUDNN_DATA_FLOAT,
                                             nans, CUDNN_REDUCE_TENSOR_FLATTENED_INDICES,
                                             CUDNN_64BIT_INDICES),
              cudnnSetDropoutDescriptor(s.dropout, dnn(), -0.5, nullptr, 0, 0),
              cudnnSetDropoutDescriptor(s.dropout, dnn(), 1.5, nullptr, 0, 0),
              cudnnSetDropoutDescriptor(s.dropout, dnn(), 0.5, s.workspace, 4, 0),
              cudnnSetDropoutDescriptor(s.dropout, dnn(), 0.5, nullptr, 0, 0)});
  for (const int rank : {0, 1, 4, 6, 7}) {
    c.exact(cudnnSetPoolingNdDescriptor(s.pooling, max, nans, rank, ones, zeros, ones));
  }
}

/// Calls whose descriptors are each good, but whose mode is not.
inline void mismatchModes(Case& c) {
  const Settings s(c);
  const Tensor x(c, floatType, {2, 4, 6, 6}), y(c, floatType, x.sizes);
  const Tensor p(c, floatType, {1, 4, 1, 1});
  const Scalar one(floatType, 1), zero(floatType, 0);
  must(cudnnSetActivationDescriptor(s.relu, CUDNN_ACTIVATION_IDENTITY, CUDNN_PROPAGATE_NAN, 0));
  exactly(
      c, {cudnnActivationForward(dnn(), s.relu, one, x.desc, x.data, zero, y.desc, y.data),
          cudnnBatchNormalizationForwardInference(dnn(), CUDNN_BATCHNORM_SPATIAL, one, zero, x.desc,
                                                  x.data, y.desc, y.data, p.desc, p.data, p.data,
                                                  p.data, p.data, -1),
          cudnnDropoutForward(dnn(), s.dropout, x.desc, x.data, y.desc, y.data, s.workspace, 1),
          cudnnDropoutForward(dnn(), s.dropout, x.desc, x.data, y.desc, y.data, nullptr, s.bytes)});
  must(cudnnSetReduceTensorDescriptor(s.reduction, CUDNN_REDUCE_TENSOR_MAX, CUDNN_DATA_FLOAT,
                                      CUDNN_PROPAGATE_NAN, CUDNN_REDUCE_TENSOR_FLATTENED_INDICES,
                                      CUDNN_32BIT_INDICES));
  for (const size_t bytes : {4, 64}) {
    c.exact(cudnnReduceTensor(dnn(), s.reduction, y.data, bytes, s.workspace, s.bytes, one, x.desc,
                              x.data, zero, p.desc, p.data));
  }
  for (const auto type : {CUDNN_DATA_DOUBLE, CUDNN_DATA_HALF}) {
    const Filter w(c, floatType, {4, 4, 3, 3}, ChannelsFirst);
    must(cudnnSetConvolution2dDescriptor(s.convolution, 1, 1, 1, 1, 1, 1, CUDNN_CONVOLUTION, type));
    c.exact(cudnnConvolutionForward(dnn(), one, x.desc, x.data, w.desc, w.data, s.convolution,
                                    CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, s.workspace, s.bytes,
                                    zero, y.desc, y.data));
  }
  // Pooling into an output that is a row too small or too large, as rounding up makes it.
  for (const auto mode : {CUDNN_POOLING_MAX, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
                          CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING}) {
    must(cudnnSetPooling2dDescriptor(s.pooling, mode, CUDNN_PROPAGATE_NAN, 3, 3, 0, 0, 2, 2));
    for (const int size : {1, 3}) {
      const Layer layer(c, floatType, ChannelsFirst, x.sizes, {2, 4, size, size});
      layer.forward(c, cudnnPoolingForward, s.pooling);
      layer.backward(c, cudnnPoolingBackward, s.pooling);
    }
  }
}

inline void describeNetworks(Case& c) {
  const RNNDescriptor rnn;
  const auto set = [&](cudnnRNNMode_t cell, cudnnRNNInputMode_t input, cudnnDataType_t type,
                       cudnnDataType_t compute, int inputs, int hidden, int projected, int layers) {
    return cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, cell, CUDNN_RNN_DOUBLE_BIAS,
                                    CUDNN_UNIDIRECTIONAL, input, type, compute, CUDNN_DEFAULT_MATH,
                                    inputs, hidden, projected, layers, nullptr, 0);
  };
  const auto linear = CUDNN_LINEAR_INPUT;
  const auto f = CUDNN_DATA_FLOAT;
  exactly(c, {set(CUDNN_LSTM, linear, f, f, 3, 4, 4, 1),
              set(invalid<cudnnRNNMode_t>(), linear, f, f, 3, 4, 4, 1),
              set(CUDNN_LSTM, linear, f, f, 0, 4, 4, 1), set(CUDNN_LSTM, linear, f, f, 3, 0, 0, 1),
              set(CUDNN_LSTM, linear, f, f, 3, 4, 5, 1), set(CUDNN_LSTM, linear, f, f, 3, 4, 0, 1),
              set(CUDNN_LSTM, linear, f, f, 3, 4, 4, 0), set(CUDNN_GRU, linear, f, f, 3, 4, 2, 1),
              set(CUDNN_LSTM, CUDNN_SKIP_INPUT, f, f, 3, 4, 4, 1),
              set(CUDNN_LSTM, linear, f, CUDNN_DATA_DOUBLE, 3, 4, 4, 1),
              set(CUDNN_LSTM, linear, CUDNN_DATA_HALF, CUDNN_DATA_HALF, 3, 4, 4, 1),
              set(CUDNN_LSTM, linear, CUDNN_DATA_BFLOAT16, f, 3, 4, 4, 1),
              set(CUDNN_LSTM, linear, CUDNN_DATA_INT8, f, 3, 4, 4, 1),
              cudnnRNNSetClip_v9(rnn, CUDNN_RNN_CLIP_MINMAX, 1, -1)});
  const RNNDataDescriptor data;
  for (const auto layout :
       {CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED,
        invalid<cudnnRNNDataLayout_t>()}) {
    for (const Sizes& lengths : {Sizes{3, 2}, {2, 3}, {4, 2}, {3, 0}, {3, -1}, {2, 2}}) {
      c.exact(cudnnSetRNNDataDescriptor(data, f, layout, 3, 2, 5, lengths.data(), nullptr));
    }
  }
}

inline void runNetworkBadly(Case& c) {
  const std::function<void(Network&)> faults[] = {
      [](Network& n) { n.deviceLengths = {}; },
      [](Network& n) { n.weightBytes -= 4; },
      [](Network& n) { n.workspaceBytes = 4; },
      [](Network& n) { n.reserveBytes = 4; },
      [](Network& n) { n.describe(n.xDesc, n.inputs - 1, 0); },
      [](Network& n) { n.describe(n.yDesc, n.hidden - 1, 0); },
      [](Network& n) { n.lengths = {3, 1}, n.describe(n.yDesc, n.hidden, 0); },
      [](Network& n) {
        n.layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, n.describe(n.yDesc, n.hidden, 0);
      },
      [](Network& n) { n.type = halfType, n.describe(n.xDesc, n.inputs, 0); },
      [&](Network& n) { n.hx.desc = Tensor(c, floatType, {1, 2, 4}).desc; },
      [&](Network& n) { n.cx.desc = Tensor(c, floatType, {2, 2, 3}).desc; },
      [&](Network& n) { n.hx.desc = Tensor(c, halfType, {2, 2, 4}).desc; },
      [](Network& n) { n.workspace = nullptr; },
      [](Network& n) { n.reserve = nullptr; },
  };
  Network n(c, {});
  n.allocate(c, CUDNN_FWD_MODE_TRAINING);
  must(n.forward(CUDNN_FWD_MODE_TRAINING));
  faults[c.number](n);
  exactly(c, {n.forward(CUDNN_FWD_MODE_TRAINING), n.backwardData(), n.backwardWeights()});
}

inline void (*const descriptorCases[])(Case&) = {describeTensors,      describeFilters,
                                                 describeConvolutions, describeLayers,
                                                 mismatchModes,        describeNetworks};

inline void describeBadly(Case& c) { descriptorCases[c.number](c); }

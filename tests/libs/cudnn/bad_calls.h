// The sweep's bad calls: each operation, with each of its arguments spoilt in each of several ways.
#pragma once

#include <functional>

#include "recurrent.h"

enum Fault { Null, NullData, Unset, Half, Double, MoreImages, MoreChannels, Wider, MoreAxes };
constexpr int faultCount = MoreAxes + 1;

/// Gives out a call's arguments by their numbers, and spoils the one numbered `victim`.
class Arguments {
 public:
  Arguments(void* memory, int victim, Fault fault)
      : memory_(memory), victim_(victim), fault_(fault) {}

  cudnnTensorDescriptor_t tensor(int number, Sizes sizes = {2, 4, 6, 6}) {
    if (isSpoilt(number, Null)) return nullptr;
    const TensorDescriptor& desc = tensors_.emplace_back();
    const cudnnDataType_t type = spoil(number, sizes);
    if (isSpoilt(number, Unset)) return desc;
    must(cudnnSetTensorNdDescriptorEx(desc, CUDNN_TENSOR_NCHW, type, static_cast<int>(sizes.size()),
                                      sizes.data()));
    return desc;
  }
  cudnnTensorDescriptor_t channels(int number) { return tensor(number, {1, 4, 1, 1}); }
  cudnnFilterDescriptor_t filter(int number) {
    if (isSpoilt(number, Null)) return nullptr;
    Sizes sizes = {4, 4, 3, 3};
    const cudnnDataType_t type = spoil(number, sizes);
    if (isSpoilt(number, Unset)) return filter_;
    must(cudnnSetFilterNdDescriptor(filter_, type, CUDNN_TENSOR_NCHW,
                                    static_cast<int>(sizes.size()), sizes.data()));
    return filter_;
  }
  void* data(int number) const {
    return isSpoilt(number, NullData) ? nullptr : static_cast<char*>(memory_) + number * 8192;
  }

  // The arguments that are not tensors count as number 0, and each has one fault.
  cudnnHandle_t handle() const { return isSpoilt(0, Null) ? nullptr : dnn(); }
  const void* alpha() const { return isSpoilt(0, NullData) ? nullptr : &scalar_; }
  template <class Descriptor>
  auto settings(const Descriptor& desc) const {
    return isSpoilt(0, Unset) ? nullptr : +desc;
  }
  template <class Mode>
  Mode mode(Mode good) const {
    int value = isSpoilt(0, Half) ? 99 : good;
    return reinterpret_cast<Mode&>(value);
  }
  const void* beta() const { return isSpoilt(0, Double) ? nullptr : &scalar_; }

 private:
  bool isSpoilt(int number, Fault fault) const { return number == victim_ && fault == fault_; }

  cudnnDataType_t spoil(int number, Sizes& sizes) const {
    sizes[0] += isSpoilt(number, MoreImages) ? 2 : 0;
    sizes[1] += isSpoilt(number, MoreChannels);
    sizes[3] += isSpoilt(number, Wider) ? 2 : 0;
    if (isSpoilt(number, MoreAxes)) sizes.push_back(2);
    if (isSpoilt(number, Half)) return CUDNN_DATA_HALF;
    return isSpoilt(number, Double) ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
  }

  void* memory_;
  int victim_;
  Fault fault_;
  alignas(double) float scalar_[2] = {1, 1};  // It may be read as a double.
  std::vector<TensorDescriptor> tensors_;
  FilterDescriptor filter_;
};

struct Settings {
  ConvolutionDescriptor convolution;
  ActivationDescriptor relu;
  PoolingDescriptor pooling;
  LRNDescriptor lrn;
  OpTensorDescriptor operation;
  ReduceTensorDescriptor reduction;
  DropoutDescriptor dropout;
  size_t bytes = 1 << 20;
  void* workspace;

  explicit Settings(Case& c) : dropout(seededDropout(c, 0.5)), workspace(c.allocate(bytes)) {
    const auto nans = CUDNN_NOT_PROPAGATE_NAN;
    must(cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                         CUDNN_DATA_FLOAT));
    must(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, nans, 0));
    must(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, nans, 3, 3, 1, 1, 1, 1));
    must(cudnnSetLRNDescriptor(lrn, 3, 1, 1, 1));
    must(cudnnSetOpTensorDescriptor(operation, CUDNN_OP_TENSOR_ADD, CUDNN_DATA_FLOAT, nans));
    must(cudnnSetReduceTensorDescriptor(reduction, CUDNN_REDUCE_TENSOR_ADD, CUDNN_DATA_FLOAT, nans,
                                        CUDNN_REDUCE_TENSOR_NO_INDICES, CUDNN_32BIT_INDICES));
  }
};

struct Operation {
  const char* name;
  int tensors;
  cudnnStatus_t (*call)(Arguments& a, const Settings& s);
};

#define OPERATION(name, tensors, ...) \
  {#name, tensors,                    \
   [](Arguments& a, const Settings& s) { return cudnn##name(a.handle(), __VA_ARGS__); }}
#define TENSOR(number) a.tensor(number), a.data(number)
#define FILTER(number) a.filter(number), a.data(number)
#define CHANNELS(number) a.channels(number), a.data(number)
#define SOFTMAX CUDNN_SOFTMAX_ACCURATE, a.mode(CUDNN_SOFTMAX_MODE_CHANNEL)

inline const Operation operations[] = {
    OPERATION(ConvolutionForward, 3, a.alpha(), TENSOR(1), FILTER(2), a.settings(s.convolution),
              a.mode(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM), s.workspace, s.bytes, a.beta(),
              TENSOR(3)),
    OPERATION(ConvolutionBackwardData, 3, a.alpha(), FILTER(2), TENSOR(3),
              a.settings(s.convolution), a.mode(CUDNN_CONVOLUTION_BWD_DATA_ALGO_0), s.workspace,
              s.bytes, a.beta(), TENSOR(1)),
    OPERATION(ConvolutionBackwardFilter, 3, a.alpha(), TENSOR(1), TENSOR(3),
              a.settings(s.convolution), a.mode(CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0), s.workspace,
              s.bytes, a.beta(), FILTER(2)),
    OPERATION(GetConvolutionForwardWorkspaceSize, 3, a.tensor(1), a.filter(2),
              a.settings(s.convolution), a.tensor(3),
              a.mode(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM), std::make_unique<size_t>().get()),
    OPERATION(ConvolutionBiasActivationForward, 5, a.alpha(), TENSOR(1), FILTER(2), s.convolution,
              a.mode(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM), s.workspace, s.bytes,
              a.beta(), TENSOR(4), CHANNELS(5), a.settings(s.relu), TENSOR(3)),
    OPERATION(ConvolutionBackwardBias, 2, a.alpha(), TENSOR(1), a.beta(), CHANNELS(2)),
    OPERATION(SetTensor, 1, TENSOR(1), a.alpha()),
    OPERATION(ScaleTensor, 1, TENSOR(1), a.alpha()),
    OPERATION(TransformTensor, 2, a.alpha(), TENSOR(1), a.beta(), TENSOR(2)),
    OPERATION(AddTensor, 2, a.alpha(), CHANNELS(1), a.beta(), TENSOR(2)),
    OPERATION(OpTensor, 3, s.operation, a.alpha(), TENSOR(1), a.alpha(), CHANNELS(2), a.beta(),
              TENSOR(3)),
    OPERATION(ReduceTensor, 2, s.reduction, nullptr, 0, s.workspace, s.bytes, a.alpha(), TENSOR(1),
              a.beta(), CHANNELS(2)),
    OPERATION(ActivationForward, 2, a.settings(s.relu), a.alpha(), TENSOR(1), a.beta(), TENSOR(2)),
    OPERATION(ActivationBackward, 4, a.settings(s.relu), a.alpha(), TENSOR(1), TENSOR(2), TENSOR(3),
              a.beta(), TENSOR(4)),
    OPERATION(SoftmaxForward, 2, SOFTMAX, a.alpha(), TENSOR(1), a.beta(), TENSOR(2)),
    OPERATION(SoftmaxBackward, 3, SOFTMAX, a.alpha(), TENSOR(1), TENSOR(2), a.beta(), TENSOR(3)),
    OPERATION(PoolingForward, 2, a.settings(s.pooling), a.alpha(), TENSOR(1), a.beta(), TENSOR(2)),
    OPERATION(PoolingBackward, 4, a.settings(s.pooling), a.alpha(), TENSOR(1), TENSOR(2), TENSOR(3),
              a.beta(), TENSOR(4)),
    OPERATION(LRNCrossChannelForward, 2, a.settings(s.lrn), a.mode(CUDNN_LRN_CROSS_CHANNEL_DIM1),
              a.alpha(), TENSOR(1), a.beta(), TENSOR(2)),
    OPERATION(LRNCrossChannelBackward, 4, a.settings(s.lrn), a.mode(CUDNN_LRN_CROSS_CHANNEL_DIM1),
              a.alpha(), TENSOR(1), TENSOR(2), TENSOR(3), a.beta(), TENSOR(4)),
    OPERATION(BatchNormalizationForwardInference, 3, a.mode(CUDNN_BATCHNORM_SPATIAL), a.alpha(),
              a.beta(), TENSOR(1), TENSOR(2), CHANNELS(3), a.data(4), a.data(5), a.data(6), 1e-3),
    OPERATION(BatchNormalizationForwardTraining, 4, a.mode(CUDNN_BATCHNORM_SPATIAL), a.alpha(),
              a.beta(), TENSOR(1), TENSOR(2), CHANNELS(3), a.data(5), 0.5, a.data(4), a.data(6),
              1e-3, a.data(7), a.data(8)),
    OPERATION(BatchNormalizationBackward, 5, a.mode(CUDNN_BATCHNORM_SPATIAL), a.alpha(), a.beta(),
              a.alpha(), a.beta(), TENSOR(1), TENSOR(2), TENSOR(3), CHANNELS(4), a.data(6),
              a.data(7), 1e-3, a.data(5), a.data(8)),
    OPERATION(DropoutForward, 2, a.settings(s.dropout), TENSOR(1), TENSOR(2), s.workspace, s.bytes),
    OPERATION(DropoutBackward, 2, a.settings(s.dropout), TENSOR(1), TENSOR(2), s.workspace,
              s.bytes),
};

#undef SOFTMAX
#undef CHANNELS
#undef FILTER
#undef TENSOR
#undef OPERATION

/// NVIDIA's library crashes on a null handle, scalar or descriptor in these.
inline bool survivesNull(const std::string& name) {
  for (const char* part : {"LRN", "Inference", "NormalizationBackward", "Dropout"}) {
    if (name.find(part) != std::string::npos) return false;
  }
  return true;
}

inline void callBadly(Case& c) {
  const Operation& operation = operations[c.number];
  const Settings settings(c);
  const Array memory = c.randomArray(CUDA_R_32F, 9 * 2048, 0, 0);
  c.note(operation.name, operation.tensors);
  const int first = survivesNull(operation.name) ? 0 : 1;
  for (int victim = first; victim <= operation.tensors; victim++) {
    for (int fault = first; fault < (victim == 0 ? MoreImages : faultCount); fault++) {
      Arguments arguments(memory, victim, static_cast<Fault>(fault));
      c.exact(operation.call(arguments, settings));
    }
  }
}

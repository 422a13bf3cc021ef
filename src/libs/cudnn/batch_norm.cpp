// Batch normalisation. The variance is taken about the mean, in a pass of its own, so it keeps its
// precision however large the mean is.
#include "libs/common/scratch.h"
#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/layers.h"
#include "libs/cudnn/kernels/pointwise.h"
#include "libs/cudnn/kernels/reductions.h"
#include "libs/cudnn/offers.h"

using namespace smelt;
using namespace smelt::cudnn;

namespace {

Layout derivedLayout(const Layout& x, cudnnBatchNormMode_t mode) {
  const bool isSpatial =
      upTo(CUDNN_BATCHNORM_SPATIAL_PERSISTENT, mode) != CUDNN_BATCHNORM_PER_ACTIVATION;
  int sizes[maxRank] = {1, x.sizes[1]};
  for (int axis = 2; axis < x.rank; axis++) sizes[axis] = isSpatial ? 1 : x.sizes[axis];
  return Layout::packed(computeTypeOf(x.type), x.rank, sizes);
}

/// The Ex forms' optional steps after the normalisation.
struct Fusion {
  bool adds = false, rectifies = false;
};

Fusion fusionOf(cudnnBatchNormOps_t ops, cudnnActivationDescriptor_t activation) {
  if (upTo(CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION, ops) == CUDNN_BATCHNORM_OPS_BN) return {};
  if (given(activation).mode != CUDNN_ACTIVATION_RELU) unsupported("an activation other than ReLU");
  return {ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION, true};
}

Tensor tensorLike(const Layout& x, cudnnTensorDescriptor_t descriptor, const void* data) {
  const Tensor tensor = tensorOf(descriptor, data);
  require(areAlike(tensor, x));
  return tensor;
}

/// One call, in any direction.
class BatchNorm {
 public:
  BatchNorm(cudnnHandle_t handle, cudnnBatchNormMode_t mode, const Layer& layer,
            cudnnTensorDescriptor_t channelDesc, const void* scale, double epsilon)
      : stream_(streamOf(handle)), layer_(layer), epsilon_(epsilon) {
    channels_.scale = tensorLike(derivedLayout(layer.x, mode), channelDesc, scale);
    require(epsilon >= CUDNN_BN_MIN_EPSILON);
  }

  /// Where training leaves its statistics, and the gradient finds them. They are optional.
  void useSaved(const void* mean, const void* inverseDeviation) {
    require((mean == nullptr) == (inverseDeviation == nullptr));
    channels_.mean = perChannel(mean);
    channels_.inverseDeviation = perChannel(inverseDeviation);
  }

  void infer(const void* bias, const void* mean, const void* variance) {
    require(bias != nullptr && mean != nullptr && variance != nullptr);
    channels_.bias = perChannel(bias);
    if (mps::take(forwardOffer(false, mean, variance, 0), stream_)) return;
    const libs::Scratch scratch(channels_.scale.bytes(), stream_);
    channels_.mean = perChannel(mean);
    channels_.inverseDeviation = perChannel(scratch.data());
    invert(perChannel(variance));
    normalizeBatch(channels_, layer_, {}, false, stream_);
  }

  void train(const void* bias, double factor, void* runningMean, void* runningVariance,
             const Tensor& z = {}, bool rectifies = false) {
    require(bias != nullptr);
    channels_.bias = perChannel(bias);
    if (!rectifies && mps::take(forwardOffer(true, runningMean, runningVariance, factor), stream_))
      return;
    const libs::Scratch scratch(3 * channels_.scale.bytes(), stream_);
    const Tensor variance = measure(scratch);
    const double share = shareOfEach(layer_.x, variance),
                 unbiased = share < 1 ? 1 / (1 - share) : 1;
    copy(channels_.mean, perChannel(runningMean), stream_, {factor, 1 - factor});
    copy(variance, perChannel(runningVariance), stream_, {factor * unbiased, 1 - factor});
    normalizeBatch(channels_, layer_, z, rectifies, stream_);
  }

  void differentiate(void* dScale, void* dBias, const Blend& blend) {
    require(dScale != nullptr && dBias != nullptr);
    const Layer& l = layer_;
    Channels& c = channels_;
    const mps::BatchNormGradient offer{offered(l.x),
                                       offered(l.dy),
                                       offered(l.dx),
                                       offered(c.scale),
                                       offered(perChannel(dScale)),
                                       offered(perChannel(dBias)),
                                       offered(l.blend),
                                       offered(blend),
                                       static_cast<float>(epsilon_),
                                       offered(c.mean),
                                       offered(c.inverseDeviation)};
    if (mps::take(offer, stream_)) return;
    const libs::Scratch scratch(5 * c.scale.bytes(), stream_);
    if (!c.mean) measure(scratch);
    c.sum = part(scratch, 3);
    c.weightedSum = part(scratch, 4);
    reduce({l.dy, c.sum}, stream_);
    reduce({l.x, c.weightedSum, {}, {Term::WeightedDeviation}, l.dy, c.mean}, stream_);
    normalizeBatch(c, l, {}, false, stream_);
    copy(c.sum, perChannel(dBias), stream_, blend);
    apply({Function::Multiply}, blend, perChannel(dScale), stream_, c.weightedSum,
          c.inverseDeviation);
  }

 private:
  Tensor perChannel(const void* data) const { return {channels_.scale, data}; }
  Tensor part(const libs::Scratch& scratch, int index) const {
    return perChannel(scratch.data()).shifted(index * channels_.scale.span());
  }

  void invert(const Tensor& variance) const {
    apply({Function::InverseRoot, epsilon_}, {}, channels_.inverseDeviation, stream_, variance);
  }

  /// Finds the batch's statistics, in the scratch's first three parts, and returns the variance.
  Tensor measure(const libs::Scratch& scratch) {
    if (!channels_.mean) useSaved(part(scratch, 1).data, part(scratch, 2).data);
    const Tensor variance = part(scratch, 0);
    const Blend average{shareOfEach(layer_.x, variance)};
    reduce({layer_.x, channels_.mean, average}, stream_);
    reduce({layer_.x, variance, average, {Term::SquaredDeviation}, {}, channels_.mean}, stream_);
    invert(variance);
    return variance;
  }

  mps::BatchNorm forwardOffer(bool isTraining, const void* mean, const void* variance,
                              double factor) const {
    return {offered(layer_.x),
            offered(layer_.y),
            offered(channels_.scale),
            offered(channels_.bias),
            offered(layer_.blend),
            static_cast<float>(epsilon_),
            isTraining,
            offered(perChannel(mean)),
            offered(perChannel(variance)),
            static_cast<float>(factor),
            offered(channels_.mean),
            offered(channels_.inverseDeviation)};
  }

  cudaStream_t stream_;
  Layer layer_;
  double epsilon_;
  Channels channels_;
};

Layer backwardLayer(const Tensor& x, cudnnTensorDescriptor_t dyDesc, const void* dy,
                    cudnnTensorDescriptor_t dxDesc, void* dx, const void* alpha, const void* beta) {
  return {x, {}, tensorLike(x, dyDesc, dy), tensorLike(x, dxDesc, dx), blendOf(alpha, beta, x)};
}

/// No Ex form needs a workspace or a reserve.
void putNoBytes(cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
                cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t xDesc,
                size_t* bytes) {
  require(handle != nullptr);
  derivedLayout(supported(layoutOf(xDesc)), mode);
  fusionOf(ops, activation);
  given(bytes) = 0;
}

}  // namespace

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t channelDesc,
                                            cudnnTensorDescriptor_t xDesc,
                                            cudnnBatchNormMode_t mode) {
  return answer(__func__,
                [&] { given(channelDesc).layout = derivedLayout(layoutOf(xDesc), mode); });
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t channelDesc, const void* scale, const void* bias, const void* mean,
    const void* variance, double epsilon) {
  return answer(__func__, [&] {
    const Layer layer = forwardLayer(alpha, xDesc, x, beta, yDesc, y);
    BatchNorm(handle, mode, layer, channelDesc, scale, epsilon).infer(bias, mean, variance);
  });
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc, void* y,
    cudnnTensorDescriptor_t channelDesc, const void* scale, const void* bias, double averageFactor,
    void* runningMean, void* runningVariance, double epsilon, void* savedMean,
    void* savedInverseDeviation) {
  return answer(__func__, [&] {
    const Layer layer = forwardLayer(alpha, xDesc, x, beta, yDesc, y);
    BatchNorm norm(handle, mode, layer, channelDesc, scale, epsilon);
    norm.useSaved(savedMean, savedInverseDeviation);
    norm.train(bias, averageFactor, runningMean, runningVariance);
  });
}

cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* dataAlpha, const void* dataBeta,
    const void* parameterAlpha, const void* parameterBeta, cudnnTensorDescriptor_t xDesc,
    const void* x, cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnTensorDescriptor_t dxDesc,
    void* dx, cudnnTensorDescriptor_t channelDesc, const void* scale, void* dScale, void* dBias,
    double epsilon, const void* savedMean, const void* savedInverseDeviation) {
  return answer(__func__, [&] {
    const Layer layer =
        backwardLayer(tensorOf(xDesc, x), dyDesc, dy, dxDesc, dx, dataAlpha, dataBeta);
    BatchNorm norm(handle, mode, layer, channelDesc, scale, epsilon);
    norm.useSaved(savedMean, savedInverseDeviation);
    norm.differentiate(dScale, dBias, blendOf(parameterAlpha, parameterBeta, layer.x));
  });
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
    cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t zDesc, cudnnTensorDescriptor_t yDesc,
    cudnnTensorDescriptor_t channelDesc, cudnnActivationDescriptor_t activation, size_t* bytes) {
  return answer(__func__, [&] { putNoBytes(handle, mode, ops, activation, xDesc, bytes); });
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
    cudnnTensorDescriptor_t xDesc, cudnnTensorDescriptor_t yDesc, cudnnTensorDescriptor_t dyDesc,
    cudnnTensorDescriptor_t dzDesc, cudnnTensorDescriptor_t dxDesc,
    cudnnTensorDescriptor_t channelDesc, cudnnActivationDescriptor_t activation, size_t* bytes) {
  return answer(__func__, [&] { putNoBytes(handle, mode, ops, activation, xDesc, bytes); });
}

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t xDesc, size_t* bytes) {
  return answer(__func__, [&] { putNoBytes(handle, mode, ops, activation, xDesc, bytes); });
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void* alpha,
    const void* beta, cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t zDesc,
    const void* z, cudnnTensorDescriptor_t yDesc, void* y, cudnnTensorDescriptor_t channelDesc,
    const void* scale, const void* bias, double averageFactor, void* runningMean,
    void* runningVariance, double epsilon, void* savedMean, void* savedInverseDeviation,
    cudnnActivationDescriptor_t activation, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes) {
  return answer(__func__, [&] {
    const Fusion fusion = fusionOf(ops, activation);
    const Layer layer = forwardLayer(alpha, xDesc, x, beta, yDesc, y);
    const Tensor addend = fusion.adds ? tensorLike(layer.x, zDesc, z) : Tensor();
    BatchNorm norm(handle, mode, layer, channelDesc, scale, epsilon);
    norm.useSaved(savedMean, savedInverseDeviation);
    norm.train(bias, averageFactor, runningMean, runningVariance, addend, fusion.rectifies);
  });
}

cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void* dataAlpha,
    const void* dataBeta, const void* parameterAlpha, const void* parameterBeta,
    cudnnTensorDescriptor_t xDesc, const void* x, cudnnTensorDescriptor_t yDesc, const void* y,
    cudnnTensorDescriptor_t dyDesc, const void* dy, cudnnTensorDescriptor_t dzDesc, void* dz,
    cudnnTensorDescriptor_t dxDesc, void* dx, cudnnTensorDescriptor_t channelDesc,
    const void* scale, const void* bias, void* dScale, void* dBias, double epsilon,
    const void* savedMean, const void* savedInverseDeviation,
    cudnnActivationDescriptor_t activation, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes) {
  return answer(__func__, [&] {
    const Fusion fusion = fusionOf(ops, activation);
    Layer layer = backwardLayer(tensorOf(xDesc, x), dyDesc, dy, dxDesc, dx, dataAlpha, dataBeta);
    // The gradient that passes the ReLU is z's too.
    const Tensor incoming = layer.dy;
    const libs::Scratch scratch(fusion.rectifies && !fusion.adds ? incoming.bytes() : 0,
                                streamOf(handle));
    if (fusion.rectifies)
      layer.dy = fusion.adds ? tensorLike(layer.x, dzDesc, dz) : Tensor(incoming, scratch.data());
    BatchNorm norm(handle, mode, layer, channelDesc, scale, epsilon);
    norm.useSaved(savedMean, savedInverseDeviation);
    if (fusion.rectifies) {
      apply({Function::ReluGradient}, {}, layer.dy, streamOf(handle), tensorLike(layer.x, yDesc, y),
            {}, incoming);
    }
    norm.differentiate(dScale, dBias, blendOf(parameterAlpha, parameterBeta, layer.x));
  });
}

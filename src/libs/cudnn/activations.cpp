// Activations and softmax.
#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/pointwise.h"
#include "libs/cudnn/kernels/reductions.h"
#include "libs/cudnn/offers.h"

using namespace smelt;
using namespace smelt::cudnn;

namespace {

struct Curve {
  Function forward, gradient;
  mps::Curve offered;
  bool gradientReadsOutput;
};

/// In the order of cudnnActivationMode_t.
constexpr Curve curves[] = {
    {Function::Sigmoid, Function::SigmoidGradient, mps::Curve::Sigmoid, true},
    {Function::Relu, Function::ReluGradient, mps::Curve::Relu, false},
    {Function::Tanh, Function::TanhGradient, mps::Curve::Tanh, true},
    {Function::ClippedRelu, Function::ClippedReluGradient, mps::Curve::ClippedRelu, false},
    {Function::Elu, Function::EluGradient, mps::Curve::Elu, true},
    {},
    {Function::Swish, Function::SwishGradient, mps::Curve::Swish, false}};

/// The identity is only for a fused convolution.
const Curve& curveOf(const cudnnActivationStruct& activation) {
  require(activation.mode != CUDNN_ACTIVATION_IDENTITY);
  return curves[activation.mode];
}

void activate(const cudnnActivationStruct& activation, const Layer& l, cudaStream_t stream) {
  const Curve& curve = curveOf(activation);
  const bool isSwish = activation.mode == CUDNN_ACTIVATION_SWISH;
  const Formula formula{l.dx ? curve.gradient : curve.forward,
                        isSwish ? activation.swishBeta : activation.coefficient,
                        activation.nans == CUDNN_PROPAGATE_NAN};
  const mps::Function function{curve.offered, formula.propagatesNan, formula.coefficient.single};
  if (mps::take(mps::Activation{offered(l), function}, stream)) return;
  if (l.dx) return apply(formula, l.blend, l.dx, stream, l.x, l.y, l.dy);
  apply(formula, l.blend, l.y, stream, l.x);
}

/// The fast algorithm is the accurate one here.
void takeSoftmax(cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode, const Layer& l,
                 cudaStream_t stream) {
  const Softmax kind{upTo(CUDNN_SOFTMAX_MODE_CHANNEL, mode) == CUDNN_SOFTMAX_MODE_INSTANCE,
                     upTo(CUDNN_SOFTMAX_LOG, algorithm) == CUDNN_SOFTMAX_LOG};
  if (mps::take(mps::Softmax{offered(l), kind.isPerInstance, kind.isLogarithm}, stream)) return;
  softmax(kind, l.dx ? l.y : l.x, l.dy, l.dx ? l.dx : l.y, l.blend, stream);
}

}  // namespace

SMELT_CUDNN_DESCRIPTOR(Activation)

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t mode, cudnnNanPropagation_t nans,
                                           double coefficient) {
  return answer(__func__, [&] {
    const double swishBeta = given(activation).swishBeta;
    *activation = {upTo(CUDNN_ACTIVATION_SWISH, mode), upTo(CUDNN_PROPAGATE_NAN, nans), coefficient,
                   swishBeta};
  });
}

cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t* mode, cudnnNanPropagation_t* nans,
                                           double* coefficient) {
  return answer(__func__, [&] {
    put(mode, given(activation).mode);
    put(nans, activation->nans);
    put(coefficient, activation->coefficient);
  });
}

cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double swishBeta) {
  return answer(__func__, [&] { given(activation).swishBeta = swishBeta; });
}

cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double* swishBeta) {
  return answer(__func__, [&] { put(swishBeta, given(activation).swishBeta); });
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void* alpha, cudnnTensorDescriptor_t xDesc,
                                     const void* x, const void* beta, cudnnTensorDescriptor_t yDesc,
                                     void* y) {
  return answer(__func__, [&] {
    activate(given(activation), forwardLayer(alpha, xDesc, x, beta, yDesc, y), streamOf(handle));
  });
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void* alpha, cudnnTensorDescriptor_t yDesc,
                                      const void* y, cudnnTensorDescriptor_t dyDesc, const void* dy,
                                      cudnnTensorDescriptor_t xDesc, const void* x,
                                      const void* beta, cudnnTensorDescriptor_t dxDesc, void* dx) {
  return answer(__func__, [&] {
    Layer l{.x = tensorOf(xDesc, x), .dy = tensorOf(dyDesc, dy), .dx = tensorOf(dxDesc, dx)};
    if (curveOf(given(activation)).gradientReadsOutput) l.y = tensorOf(yDesc, y);
    l.blend = blendOf(alpha, beta, l.dx);
    for (const Tensor& other : {l.x, l.y, l.dy}) {
      require(!other || other.rank == l.dx.rank);
      if (other && !areAlike(other, l.dx)) unsupported("tensors of different types or sizes");
    }
    activate(*activation, l, streamOf(handle));
  });
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void* alpha,
                                  cudnnTensorDescriptor_t xDesc, const void* x, const void* beta,
                                  cudnnTensorDescriptor_t yDesc, void* y) {
  return answer(__func__, [&] {
    takeSoftmax(algorithm, mode, forwardLayer(alpha, xDesc, x, beta, yDesc, y), streamOf(handle));
  });
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                   cudnnSoftmaxMode_t mode, const void* alpha,
                                   cudnnTensorDescriptor_t yDesc, const void* y,
                                   cudnnTensorDescriptor_t dyDesc, const void* dy, const void* beta,
                                   cudnnTensorDescriptor_t dxDesc, void* dx) {
  return answer(__func__, [&] {
    Layer l{.y = tensorOf(yDesc, y), .dy = tensorOf(dyDesc, dy), .dx = tensorOf(dxDesc, dx)};
    require(areAlike(l.y, l.dx) && areAlike(l.dy, l.dx));
    l.blend = blendOf(alpha, beta, l.dx);
    takeSoftmax(algorithm, mode, l, streamOf(handle));
  });
}

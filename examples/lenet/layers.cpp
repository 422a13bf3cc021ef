#include "layers.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr float one = 1, zero = 0;

Shape convolvedShape(const Shape& input, int channels, int side) {
  return {input.count, channels, input.height - side + 1, input.width - side + 1};
}

Shape halvedShape(const Shape& input) {
  return {input.count, input.channels, input.height / 2, input.width / 2};
}

}  // namespace

Tensor::Tensor(const Shape& shape) : shape(shape), values(shape.size()), gradient(shape.size()) {
  check(cudnnSetTensor4dDescriptor(descriptor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, shape.count,
                                   shape.channels, shape.height, shape.width));
}

void Parameter::randomize(Random& random) {
  const float limit = std::sqrt(6.0F / shape.sizeOfEach());
  std::vector<float> weights(values.size());
  for (float& weight : weights) weight = random.between(-limit, limit);
  values.upload(weights);
}

void Parameter::descend(const Libraries& libraries, float rate) {
  const float momentum = 0.9F, step = -rate;
  check(cublasSscal(libraries.blas, shape.size(), &momentum, velocity, 1));
  check(cublasSaxpy(libraries.blas, shape.size(), &one, gradient, 1, velocity, 1));
  check(cublasSaxpy(libraries.blas, shape.size(), &step, velocity, 1, values, 1));
}

WeightedLayer::WeightedLayer(const Libraries& libraries, Tensor& input, const Shape& outputShape,
                             const Shape& weightsShape, Random& random)
    : Layer(libraries, input, outputShape),
      weights_(weightsShape),
      bias_({1, outputShape.channels}) {
  weights_.randomize(random);
}

void WeightedLayer::forward() {
  applyWeights();
  check(cudnnAddTensor(libraries_.dnn, &one, bias_.descriptor, bias_.values, &one,
                       output_.descriptor, output_.values));
}

void WeightedLayer::learn(float rate) {
  findWeightsGradient();
  check(cudnnConvolutionBackwardBias(libraries_.dnn, &one, output_.descriptor, output_.gradient,
                                     &zero, bias_.descriptor, bias_.gradient));
  weights_.descend(libraries_, rate);
  bias_.descend(libraries_, rate);
}

Convolution::Convolution(const Libraries& libraries, Tensor& input, int channels, int side,
                         Random& random)
    : WeightedLayer(libraries, input, convolvedShape(input.shape, channels, side),
                    {channels, input.shape.channels, side, side}, random) {
  check(cudnnSetFilter4dDescriptor(filter_, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, channels,
                                   input.shape.channels, side, side));
  check(cudnnSetConvolution2dDescriptor(convolution_, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                        CUDNN_DATA_FLOAT));
  chooseAlgorithms();
}

void Convolution::chooseAlgorithms() {
  cudnnTensorDescriptor_t x = input_.descriptor, y = output_.descriptor;
  int found = 0;
  check(cudnnGetConvolutionForwardAlgorithm_v7(libraries_.dnn, x, filter_, convolution_, y, 1,
                                               &found, &forward_));
  check(cudnnGetConvolutionBackwardDataAlgorithm_v7(libraries_.dnn, filter_, y, convolution_, x, 1,
                                                    &found, &backwardData_));
  check(cudnnGetConvolutionBackwardFilterAlgorithm_v7(libraries_.dnn, x, y, convolution_, filter_,
                                                      1, &found, &backwardFilter_));
  workspace_ =
      DeviceArray<char>(std::max({forward_.memory, backwardData_.memory, backwardFilter_.memory}));
}

void Convolution::applyWeights() {
  check(cudnnConvolutionForward(libraries_.dnn, &one, input_.descriptor, input_.values, filter_,
                                weights_.values, convolution_, forward_.algo, workspace_,
                                workspace_.size(), &zero, output_.descriptor, output_.values));
}

void Convolution::backward() {
  check(cudnnConvolutionBackwardData(libraries_.dnn, &one, filter_, weights_.values,
                                     output_.descriptor, output_.gradient, convolution_,
                                     backwardData_.algo, workspace_, workspace_.size(), &zero,
                                     input_.descriptor, input_.gradient));
}

void Convolution::findWeightsGradient() {
  check(cudnnConvolutionBackwardFilter(libraries_.dnn, &one, input_.descriptor, input_.values,
                                       output_.descriptor, output_.gradient, convolution_,
                                       backwardFilter_.algo, workspace_, workspace_.size(), &zero,
                                       filter_, weights_.gradient));
}

// To cuBLAS, each image is a column of the input, and each output has a column of the weights.
Dense::Dense(const Libraries& libraries, Tensor& input, int outputs, Random& random)
    : WeightedLayer(libraries, input, {input.shape.count, outputs},
                    {outputs, input.shape.sizeOfEach()}, random) {}

void Dense::applyWeights() {
  const int inputs = weights_.shape.channels, outputs = weights_.shape.count;
  check(cublasSgemm(libraries_.blas, CUBLAS_OP_T, CUBLAS_OP_N, outputs, input_.shape.count, inputs,
                    &one, weights_.values, inputs, input_.values, inputs, &zero, output_.values,
                    outputs));
}

void Dense::backward() {
  const int inputs = weights_.shape.channels, outputs = weights_.shape.count;
  check(cublasSgemm(libraries_.blas, CUBLAS_OP_N, CUBLAS_OP_N, inputs, input_.shape.count, outputs,
                    &one, weights_.values, inputs, output_.gradient, outputs, &zero,
                    input_.gradient, inputs));
}

void Dense::findWeightsGradient() {
  const int inputs = weights_.shape.channels, outputs = weights_.shape.count;
  check(cublasSgemm(libraries_.blas, CUBLAS_OP_N, CUBLAS_OP_T, inputs, outputs, input_.shape.count,
                    &one, input_.values, inputs, output_.gradient, outputs, &zero,
                    weights_.gradient, inputs));
}

MaxPooling::MaxPooling(const Libraries& libraries, Tensor& input)
    : Layer(libraries, input, halvedShape(input.shape)) {
  check(cudnnSetPooling2dDescriptor(pooling_, CUDNN_POOLING_MAX, CUDNN_NOT_PROPAGATE_NAN, 2, 2, 0,
                                    0, 2, 2));
}

void MaxPooling::forward() {
  check(cudnnPoolingForward(libraries_.dnn, pooling_, &one, input_.descriptor, input_.values, &zero,
                            output_.descriptor, output_.values));
}

void MaxPooling::backward() {
  check(cudnnPoolingBackward(libraries_.dnn, pooling_, &one, output_.descriptor, output_.values,
                             output_.descriptor, output_.gradient, input_.descriptor, input_.values,
                             &zero, input_.descriptor, input_.gradient));
}

Relu::Relu(const Libraries& libraries, Tensor& input) : Layer(libraries, input, input.shape) {
  check(
      cudnnSetActivationDescriptor(activation_, CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, 0));
}

void Relu::forward() {
  check(cudnnActivationForward(libraries_.dnn, activation_, &one, input_.descriptor, input_.values,
                               &zero, output_.descriptor, output_.values));
}

void Relu::backward() {
  check(cudnnActivationBackward(libraries_.dnn, activation_, &one, output_.descriptor,
                                output_.values, output_.descriptor, output_.gradient,
                                input_.descriptor, input_.values, &zero, input_.descriptor,
                                input_.gradient));
}

void LogSoftmax::forward() {
  check(cudnnSoftmaxForward(libraries_.dnn, CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_CHANNEL, &one,
                            input_.descriptor, input_.values, &zero, output_.descriptor,
                            output_.values));
}

void LogSoftmax::backward() {
  check(cudnnSoftmaxBackward(libraries_.dnn, CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_CHANNEL, &one,
                             output_.descriptor, output_.values, output_.descriptor,
                             output_.gradient, &zero, input_.descriptor, input_.gradient));
}

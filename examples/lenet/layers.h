// The network's layers. Each reads the output of the one before it, and owns its own.
#pragma once

#include "digits.h"
#include "resources.h"

struct Shape {
  int count, channels, height = 1, width = 1;

  int sizeOfEach() const { return channels * height * width; }
  int size() const { return count * sizeOfEach(); }
};

/// Values, and the loss's gradient with respect to them.
struct Tensor {
  explicit Tensor(const Shape& shape);

  const Shape shape;
  TensorDescriptor descriptor;
  DeviceArray<float> values, gradient;
};

/// A tensor that is learnt, by gradient descent with momentum.
struct Parameter : Tensor {
  using Tensor::Tensor;

  /// With the spread that keeps the size of a signal through a ReLU.
  void randomize(Random& random);
  void descend(const Libraries& libraries, float rate);

  DeviceArray<float> velocity{values.size()};
};

class Layer {
 public:
  Layer(const Libraries& libraries, Tensor& input, const Shape& outputShape)
      : libraries_(libraries), input_(input), output_(outputShape) {}
  virtual ~Layer() = default;

  Tensor& output() { return output_; }

  virtual void forward() = 0;
  /// From the output's gradient, finds the input's.
  virtual void backward() = 0;
  /// From the output's gradient, improves the layer's parameters. It must follow `backward`.
  virtual void learn(float rate) {}

 protected:
  const Libraries& libraries_;
  Tensor& input_;
  Tensor output_;
};

/// A layer with weights, and a bias for each channel of its output.
class WeightedLayer : public Layer {
 public:
  WeightedLayer(const Libraries& libraries, Tensor& input, const Shape& outputShape,
                const Shape& weightsShape, Random& random);

  void forward() final;
  void learn(float rate) final;

 protected:
  virtual void applyWeights() = 0;
  virtual void findWeightsGradient() = 0;

  Parameter weights_, bias_;
};

/// Square, with no padding.
class Convolution : public WeightedLayer {
 public:
  Convolution(const Libraries& libraries, Tensor& input, int channels, int side, Random& random);
  void backward() override;

 private:
  void applyWeights() override;
  void findWeightsGradient() override;
  void chooseAlgorithms();

  FilterDescriptor filter_;
  ConvolutionDescriptor convolution_;
  cudnnConvolutionFwdAlgoPerf_t forward_{};
  cudnnConvolutionBwdDataAlgoPerf_t backwardData_{};
  cudnnConvolutionBwdFilterAlgoPerf_t backwardFilter_{};
  DeviceArray<char> workspace_;
};

class Dense : public WeightedLayer {
 public:
  Dense(const Libraries& libraries, Tensor& input, int outputs, Random& random);
  void backward() override;

 private:
  void applyWeights() override;
  void findWeightsGradient() override;
};

/// Keeps the greatest of each 2 by 2 pixels.
class MaxPooling : public Layer {
 public:
  MaxPooling(const Libraries& libraries, Tensor& input);
  void forward() override;
  void backward() override;

 private:
  PoolingDescriptor pooling_;
};

class Relu : public Layer {
 public:
  Relu(const Libraries& libraries, Tensor& input);
  void forward() override;
  void backward() override;

 private:
  ActivationDescriptor activation_;
};

/// Turns scores into the logarithms of probabilities.
class LogSoftmax : public Layer {
 public:
  LogSoftmax(const Libraries& libraries, Tensor& input) : Layer(libraries, input, input.shape) {}
  void forward() override;
  void backward() override;
};

// What the libraries may offer to Metal Performance Shaders. Each operation is plain data, whose
// shapes the caller has checked. If `take` returns false nothing has happened, and the caller
// launches its own kernel. mapping.def says when that is.
#pragma once

#include <driver_types.h>

#include <cstdint>

namespace smelt::mps {

/// Programs link the libraries statically, and MPS is reached through libsmelt. So any change to
/// these structures needs a new number, and a runtime takes nothing of a number that it lacks.
inline constexpr int32_t formatVersion = 1;

enum class Operation : int32_t {
  None,
  Gemm,
  Convolution,
  Add,
  Sum,
  Pooling,
  Activation,
  Softmax,
  BatchNorm,
  BatchNormGradient,
  Fft,
  Recurrent,
};

/// `Other` is any type that MPS lacks, such as double. Arithmetic is always in float.
enum class Type : int32_t { Other, Float, Half, BFloat16, ComplexFloat };

inline constexpr int32_t maxRank = 5;

/// Axes are in logical order, such as N, C, H, W, and strides count elements. An axis of an input
/// may have the stride 0. A tensor without `data` is absent.
struct Tensor {
  const void* data = nullptr;
  Type type = Type::Other;
  int32_t rank = 0;
  int64_t sizes[maxRank] = {};
  int64_t strides[maxRank] = {};
};

/// output = alpha * result + beta * output. With beta 0 the output is not read.
struct Blend {
  float alpha = 1;
  float beta = 0;
};

/// Gelu is the form with tanh. Swish is x * sigmoid(coefficient * x).
enum class Curve : int32_t { Identity, Relu, Sigmoid, Tanh, ClippedRelu, Elu, Swish, Gelu };

struct Function {
  Curve curve = Curve::Identity;
  int32_t propagatesNan = 0;  ///< Otherwise Relu and ClippedRelu turn NaN into 0.
  float coefficient = 0;      ///< ClippedRelu's ceiling, Elu's alpha or Swish's beta.
};

/// d = function(alpha * a b + beta * c + bias), for each matrix of a batch.
struct Gemm {
  static constexpr Operation operation = Operation::Gemm;
  Tensor a{};  ///< [batch, m, k]; a transposed or column-major matrix differs only in its strides.
  Tensor b{};  ///< [batch, k, n]
  Tensor c{};  ///< [batch, m, n]; it may be `d`.
  Tensor d{};  ///< [batch, m, n]
  Tensor bias{};  ///< Optional, of rank 3, each axis as in `d` or 1.
  Blend blend{};
  Function function{};
};

/// Which tensor an operation writes: y; or, from y's gradient, that of x or of the filter.
enum class Pass : int32_t { Forward, Data, Filter };

/// The first entries are for the tensors' spatial axes, outermost first.
struct Window {
  int32_t padding[3] = {};
  int32_t strides[3] = {1, 1, 1};
  int32_t dilations[3] = {1, 1, 1};
};

/// Forward: y = function(alpha * convolution + beta * z + bias), where z is y unless it is given.
/// In the other passes the tensors hold gradients where that applies, and the result is blended.
struct Convolution {
  static constexpr Operation operation = Operation::Convolution;
  Pass pass = Pass::Forward;
  Tensor x{};       ///< [n, c, spatial...], of rank 3 to 5
  Tensor filter{};  ///< [k, c / groups, spatial...]
  Tensor y{};       ///< [n, k, spatial...]
  Window window{};
  int32_t groups = 1;
  int32_t flipsFilter = 0;  ///< True convolution, and not cross-correlation.
  Blend blend{};
  Tensor z{};     ///< Optional.
  Tensor bias{};  ///< Optional, of y's rank, each axis as in y or 1.
  Function function{};
};

/// Blends `from` into `to`, repeating it along the axes where its size is 1.
struct Add {
  static constexpr Operation operation = Operation::Add;
  Tensor from{};
  Tensor to{};
  Blend blend{};
};

/// Blends into `to` the sums of `from` along the axes where the size of `to` is 1.
struct Sum {
  static constexpr Operation operation = Operation::Sum;
  Tensor from{};
  Tensor to{};
  Blend blend{};
};

/// A layer of one input. If `dx` is given it is the output, and the others are inputs.
struct Layer {
  Tensor x{};
  Tensor y{};
  Tensor dy{};
  Tensor dx{};
  Blend blend{};
};

enum class PoolingMode : int32_t { Maximum, AverageWithPadding, AverageWithoutPadding };

struct Pooling {
  static constexpr Operation operation = Operation::Pooling;
  Layer layer{};
  PoolingMode mode = PoolingMode::Maximum;
  int32_t propagatesNan = 0;
  int32_t sizes[3] = {1, 1, 1};  ///< Of the window.
  Window window{};
};

/// The gradients of Sigmoid, Tanh and Elu come from y, and the others from x.
struct Activation {
  static constexpr Operation operation = Operation::Activation;
  Layer layer{};
  Function function{};
};

/// Its gradient needs no x.
struct Softmax {
  static constexpr Operation operation = Operation::Softmax;
  Layer layer{};
  int32_t isPerInstance = 0;  ///< Over all axes but the first; otherwise over the second.
  int32_t isLogarithm = 0;
};

/// Statistics are over the axes where `scale` has the size 1. All but x and y have its shape.
struct BatchNorm {
  static constexpr Operation operation = Operation::BatchNorm;
  Tensor x{};
  Tensor y{};
  Tensor scale{};
  Tensor bias{};
  Blend blend{};
  float epsilon = 0;
  int32_t isTraining = 0;
  /// Inference reads these two. Training blends the batch's mean and unbiased variance into them,
  /// if they are given, with `factor` as alpha and 1 - factor as beta.
  Tensor runningMean{};
  Tensor runningVariance{};
  float factor = 0;
  Tensor savedMean{};              ///< An optional output of training.
  Tensor savedInverseDeviation{};  ///< Likewise.
};

struct BatchNormGradient {
  static constexpr Operation operation = Operation::BatchNormGradient;
  Tensor x{};
  Tensor dy{};
  Tensor dx{};
  Tensor scale{};
  Tensor scaleGradient{};
  Tensor biasGradient{};
  Blend blend{};
  Blend parameterBlend{};
  float epsilon = 0;
  Tensor savedMean{};              ///< Optional.
  Tensor savedInverseDeviation{};  ///< Given with `savedMean`.
};

/// An unscaled transform over all axes but the first, which is the batch. Where one tensor is
/// Float, the other holds n / 2 + 1 of the last axis's n values.
struct Fft {
  static constexpr Operation operation = Operation::Fft;
  Tensor from{};
  Tensor to{};
  int32_t isInverse = 0;
};

enum class Cell : int32_t { Relu, Tanh, Lstm };

/// Inference in one direction of one layer, with no projection or clipping, over sequences that all
/// have every step. An LSTM has four gates, in the order input, forget, cell, output; others have
/// one.
struct Recurrent {
  static constexpr Operation operation = Operation::Recurrent;
  Cell cell = Cell::Relu;
  int32_t isReversed = 0;
  Tensor x{};                 ///< [steps, batch, inputs]
  Tensor y{};                 ///< [steps, batch, hidden]
  Tensor inputWeights{};      ///< [gates * hidden, inputs]
  Tensor recurrentWeights{};  ///< [gates * hidden, hidden]
  // The rest are optional.
  Tensor inputBias{};  ///< [gates * hidden]
  Tensor recurrentBias{};
  Tensor hx{};  ///< [batch, hidden], as are the other states.
  Tensor cx{};
  Tensor hy{};
  Tensor cy{};
};

extern "C" __attribute__((visibility("default"))) bool smeltMpsTake(int32_t version,
                                                                    Operation operation,
                                                                    const void* description,
                                                                    cudaStream_t stream);

/// Whether MPS has taken the operation, which then runs in the order of the stream.
template <class Description>
bool take(const Description& description, cudaStream_t stream) {
  return smeltMpsTake(formatVersion, Description::operation, &description, stream);
}

}  // namespace smelt::mps

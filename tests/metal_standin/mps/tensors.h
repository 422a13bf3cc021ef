// The operations of MPSGraph, as reference code written from their documented meaning. Each checks
// its operands at once, and aborts where MPS would, or where it is known to give a wrong answer.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace standin::mps {

enum class Type { Float32, Float16, BFloat16, ComplexFloat32, Bool };

/// A shape, strides or axes.
using List = std::vector<int64_t>;

/// A tensor's elements, the last axis fastest. A complex element takes two.
using Data = std::vector<double>;
using Operands = std::vector<const Data*>;

struct Node;
using Tensor = std::shared_ptr<const Node>;

struct Node {
  std::string name;  ///< For the trace; empty for a step of a larger operation.
  Type type;
  List shape;
  std::vector<Tensor> inputs;
  std::function<Data(const Operands&)> compute;  ///< Empty for a placeholder.
};

Tensor makeTensor(Node node);
int64_t volume(const List& shape);
List packedStrides(const List& shape);
/// The offset of each element, in order.
List offsetsOf(const List& shape, const List& strides, int64_t first = 0);
std::string spell(const List& list);
/// Aborts unless all have the same real type, which it returns.
Type commonType(std::initializer_list<Tensor> tensors);
/// Aborts unless each is an axis of `x`, once. Negative ones count from the end.
List checkedAxes(const Tensor& x, List axes);

Tensor placeholder(const List& shape, Type type);
Tensor constant(double value, Type type);
Tensor cast(const Tensor& x, Type type);
Tensor reshape(const Tensor& x, const List& shape);
Tensor broadcast(const Tensor& x, const List& shape);
Tensor permute(const Tensor& x, const List& order);
Tensor reverse(const Tensor& x, const List& axes);
Tensor slice(const Tensor& x, int64_t axis, int64_t start, int64_t length,
             const char* name = "slice");
Tensor concatenate(const Tensor& a, const Tensor& b, int64_t axis);

// Operands broadcast as in NumPy.
Tensor map(const char* name, const Tensor& x, double (*function)(double));
Tensor combine(const char* name, const Tensor& a, const Tensor& b,
               double (*function)(double, double));
Tensor lessThan(const Tensor& a, const Tensor& b);
Tensor choose(const Tensor& predicate, const Tensor& yes, const Tensor& no);
Tensor normalize(const Tensor& x, const Tensor& mean, const Tensor& variance, const Tensor& gamma,
                 const Tensor& beta, double epsilon);

// A reduced axis stays, with one element.
Tensor sum(const Tensor& x, const List& axes);
Tensor maximum(const Tensor& x, const List& axes);
Tensor mean(const Tensor& x, const List& axes);
Tensor variance(const Tensor& x, const Tensor& mean, const List& axes);
Tensor softMax(const Tensor& x, int64_t axis);
Tensor matrixProduct(const Tensor& a, const Tensor& b);

struct WindowAxis {
  int64_t size = 0;  ///< A convolution takes it from its weights.
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;
  int64_t after = 0;
};

struct Window {
  std::vector<WindowAxis> axes;  ///< The outermost first.
  int64_t groups = 1;
};

// Channels come before the spatial axes.
Tensor convolution(const Tensor& source, const Tensor& weights, const Window& window);
Tensor convolutionDataGradient(const Tensor& gradient, const Tensor& weights, const List& shape,
                               const Window& window);
Tensor convolutionWeightsGradient(const Tensor& gradient, const Tensor& source, const List& shape,
                                  const Window& window);
Tensor maxPooling(const Tensor& source, const Window& window);
Tensor averagePooling(const Tensor& source, const Window& window, bool includesPadding);
Tensor averagePoolingGradient(const Tensor& gradient, const Tensor& source, const Window& window,
                              bool includesPadding);

struct Layer {
  Tensor source;     ///< [T, N, I]
  Tensor recurrent;  ///< [gates * H, H]
  Tensor weights;    ///< [gates * H, I]
  Tensor bias;       ///< [gates * H]
  Tensor state;      ///< [N, H]
};

Tensor singleGateRnn(const Layer& layer, bool isTanh);
/// The states and the cells of all steps.
std::pair<Tensor, Tensor> lstm(const Layer& layer, const Tensor& cell);

struct Fourier {
  bool isInverse = false;
  bool roundsToOdd = false;
};

Tensor fourierTransform(const Tensor& x, const List& axes, Fourier settings);
Tensor realToHermitean(const Tensor& x, const List& axes, Fourier settings);
Tensor hermiteanToReal(const Tensor& x, const List& axes, Fourier settings);

}  // namespace standin::mps

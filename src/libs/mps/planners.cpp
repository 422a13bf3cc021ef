// Each operation as a graph, within the limits and exceptions of mapping.def.
#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

#include "libs/mps/mapping.h"
#include "libs/mps/plan.h"

namespace smelt::mps {
namespace {

/// About as many as a thread of an elementwise kernel has time for.
constexpr uint64_t productsPerThread = 64;

int64_t elementsOf(const Tensor& tensor) {
  const List shape = shapeOf(tensor);
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

List axesFrom(int32_t first, int32_t end) {
  List axes(end - first);
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

/// The axes along which `part` is repeated to match `whole`.
List repeatedAxes(const Tensor& part, const Tensor& whole) {
  need(part.rank == whole.rank);
  List axes;
  for (int32_t axis = 0; axis < whole.rank; ++axis) {
    if (part.sizes[axis] == whole.sizes[axis]) continue;
    need(part.sizes[axis] == 1);
    axes.push_back(axis);
  }
  return axes;
}

void needSameShape(const Tensor& a, const Tensor& b) { need(shapeOf(a) == shapeOf(b)); }

Value unary(SmeltMpsMethod method, Value x, const List& list = {}) {
  return x.plan->apply(method, {x}, list);
}

/// a < b ? yes : no
Value ifLess(Value a, Value b, Value yes, Value no) {
  return a.plan->apply(SmeltMpsSelect, {a.plan->apply(SmeltMpsLess, {a, b}), yes, no});
}

Value activate(const Function& function, Value x) {
  Plan& plan = *x.plan;
  switch (function.curve) {
    case Curve::Identity:
      return x;
    case Curve::Relu: {
      if (!function.propagatesNan) return unary(SmeltMpsRelu, x);
      const Value zero = plan.constant(0);
      return ifLess(x, zero, zero, x);
    }
    case Curve::Sigmoid:
      return unary(SmeltMpsSigmoid, x);
    case Curve::Tanh:
      return unary(SmeltMpsTanh, x);
    case Curve::ClippedRelu: {
      const Value positive = activate({Curve::Relu, function.propagatesNan}, x);
      const Value ceiling = plan.scalar(function.coefficient);
      return ifLess(ceiling, positive, ceiling, positive);
    }
    case Curve::Elu: {
      const Value tail = unary(SmeltMpsExponent, x) - plan.constant(1);
      return ifLess(x, plan.constant(0), tail * plan.scalar(function.coefficient), x);
    }
    case Curve::Swish:
      return x * unary(SmeltMpsSigmoid, x * plan.scalar(function.coefficient));
    case Curve::Gelu: {
      // (1 + tanh(u)) / 2 is the sigmoid of 2u.
      const Value cubic = x + x * x * x * plan.constant(0.044715F);
      const auto factor = static_cast<float>(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
      return x * unary(SmeltMpsSigmoid, cubic * plan.constant(factor));
    }
  }
  throw Declined();
}

Value activationGradient(Plan& plan, const Function& function, const Layer& layer) {
  const Value dy = plan.readInPlace(layer.dy);
  if (function.curve == Curve::Identity) return dy;
  const bool usesY = function.curve == Curve::Sigmoid || function.curve == Curve::Tanh;
  needSameShape(usesY ? layer.y : layer.x, layer.dy);
  const Value at = plan.readInPlace(usesY ? layer.y : layer.x);
  const Value zero = plan.constant(0);
  const Value one = plan.constant(1);
  switch (function.curve) {
    case Curve::Relu:
      return ifLess(zero, at, dy, zero);
    case Curve::Sigmoid:
      return dy * at * (one - at);
    case Curve::Tanh:
      return dy * (one - at * at);
    case Curve::ClippedRelu:
      return ifLess(zero, at, ifLess(at, plan.scalar(function.coefficient), dy, zero), zero);
    case Curve::Elu:
      needSameShape(layer.y, layer.dy);
      return ifLess(zero, at, dy,
                    dy * (plan.readInPlace(layer.y) + plan.scalar(function.coefficient)));
    case Curve::Swish: {
      const Value scaled = at * plan.scalar(function.coefficient);
      const Value gate = unary(SmeltMpsSigmoid, scaled);
      return dy * gate * (one + scaled * (one - gate));
    }
    default:
      throw Declined();
  }
}

/// function(alpha * value + beta * old + bias)
void writeWithEpilogue(Value value, Blend blend, const Tensor& old, const Tensor& bias,
                       const Function& function, const Tensor& output) {
  Plan& plan = *value.plan;
  if (blend.beta != 0) needSameShape(old, output);
  value = plan.blend(value, blend, old);
  if (bias.data) {
    repeatedAxes(bias, output);
    value = value + plan.read(bias);
  }
  plan.write(output, activate(function, value));
}

const char* add(Plan& plan, Gemm gemm) {
  need(gemm.blend.alpha != 0);
  // MPS is row-major, so a column-major product is done as its transpose, with no data moved.
  if (gemm.d.strides[1] < gemm.d.strides[2]) {
    for (Tensor* matrix : {&gemm.a, &gemm.b, &gemm.c, &gemm.d, &gemm.bias}) {
      std::swap(matrix->sizes[1], matrix->sizes[2]);
      std::swap(matrix->strides[1], matrix->strides[2]);
    }
    std::swap(gemm.a, gemm.b);
  }
  const int64_t depth = gemm.a.sizes[2];
  need(depth <= maxProductDepth && std::max(gemm.d.sizes[1], gemm.d.sizes[2]) <= maxProductSide);
  need(gemm.a.type != Type::ComplexFloat);
  const Value product = plan.apply(SmeltMpsProduct, {plan.read(gemm.a), plan.read(gemm.b)});
  writeWithEpilogue(product, gemm.blend, gemm.c, gemm.bias, gemm.function, gemm.d);
  plan.addCost(elementsOf(gemm.d) * depth / productsPerThread);
  return "MPS gemm";
}

/// Gives tensors of one spatial axis a second, which comes first and has one element.
void makePlanar(std::initializer_list<Tensor*> tensors, Window& window) {
  for (Tensor* tensor : tensors) {
    if (tensor->rank != 3) continue;
    tensor->rank = 4;
    tensor->sizes[3] = std::exchange(tensor->sizes[2], 1);
    tensor->strides[3] = tensor->strides[2];
  }
  window = {{0, window.padding[0]}, {1, window.strides[0]}, {1, window.dilations[0]}};
}

/// MPS works out y's size for itself, and cuDNN sometimes accepts another.
SmeltMpsNode windowNode(const Window& window, const List& sizes, const Tensor& x, const Tensor& y) {
  need(x.rank == y.rank && x.sizes[0] == y.sizes[0]);
  SmeltMpsNode node{};
  SmeltMpsAxis* const innermostFirst[] = {&node.x, &node.y, &node.z};
  for (size_t at = 0; at < sizes.size(); ++at) {
    const SmeltMpsAxis axis{sizes[at], window.strides[at], window.dilations[at],
                            window.padding[at]};
    const int64_t room =
        x.sizes[at + 2] + int64_t{2} * axis.padding - int64_t{axis.size - 1} * axis.dilation;
    need(room >= 1 && y.sizes[at + 2] == (room - 1) / axis.stride + 1);
    *innermostFirst[sizes.size() - 1 - at] = axis;
  }
  return node;
}

const char* add(Plan& plan, Convolution task) {
  if (task.x.rank == 3)
    makePlanar({&task.x, &task.filter, &task.y, &task.z, &task.bias}, task.window);
  need(task.x.rank == 4 || (task.x.rank == 5 && task.pass == Pass::Forward));
  for (const Tensor* tensor : {&task.x, &task.y})
    need(std::ranges::max(shapeOf(*tensor)) <= maxConvolutionAxis);
  const List filterShape = shapeOf(task.filter);
  SmeltMpsNode node =
      windowNode(task.window, {filterShape.begin() + 2, filterShape.end()}, task.x, task.y);
  node.groups = task.groups;
  const auto flipped = [&](Value filter) {
    return task.flipsFilter ? unary(SmeltMpsReverse, filter, axesFrom(2, task.x.rank)) : filter;
  };
  plan.addCost(elementsOf(task.y) * (elementsOf(task.filter) / filterShape[0]) / productsPerThread);

  if (task.pass == Pass::Forward) {
    node.method = task.x.rank == 4 ? SmeltMpsConvolution2D : SmeltMpsConvolution3D;
    const Value y = plan.apply(node, {plan.read(task.x), flipped(plan.read(task.filter))});
    writeWithEpilogue(y, task.blend, task.z.data ? task.z : task.y, task.bias, task.function,
                      task.y);
    return "MPS convolution";
  }
  const Value dy = plan.read(task.y);
  if (task.pass == Pass::Data) {
    node.method = SmeltMpsConvolution2DDataGradient;
    plan.write(task.x, plan.apply(node, {dy, flipped(plan.read(task.filter))}, shapeOf(task.x)),
               task.blend);
    return "MPS convolution data gradient";
  }
  node.method = SmeltMpsConvolution2DWeightsGradient;
  plan.write(task.filter, flipped(plan.apply(node, {dy, plan.read(task.x)}, filterShape)),
             task.blend);
  return "MPS convolution filter gradient";
}

const char* add(Plan& plan, const Add& task) {
  const bool repeats = !repeatedAxes(task.from, task.to).empty();
  const Value from = plan.readInPlace(task.from);
  plan.write(task.to, repeats ? unary(SmeltMpsBroadcast, from, shapeOf(task.to)) : from,
             task.blend);
  return "MPS add";
}

/// MPS does not say what reducing along no axis means.
Value reduce(SmeltMpsMethod method, Value x, const List& axes) {
  return axes.empty() ? x : unary(method, x, axes);
}

const char* add(Plan& plan, const Sum& task) {
  const List axes = repeatedAxes(task.to, task.from);
  plan.write(task.to, reduce(SmeltMpsSum, plan.read(task.from), axes), task.blend);
  return "MPS sum";
}

const Tensor& inputOf(const Layer& layer) { return layer.dx.data ? layer.dy : layer.x; }
const Tensor& outputOf(const Layer& layer) { return layer.dx.data ? layer.dx : layer.y; }

const char* add(Plan& plan, Pooling task) {
  Layer& layer = task.layer;
  const bool isGradient = layer.dx.data != nullptr;
  Tensor& wide = isGradient ? layer.dx : layer.x;
  Tensor& pooled = isGradient ? layer.dy : layer.y;
  List sizes = {task.sizes[0], task.sizes[1]};
  if (wide.rank == 3) {
    makePlanar({&wide, &pooled}, task.window);
    sizes = {1, task.sizes[0]};
  }
  need(wide.rank == 4 && wide.sizes[1] == pooled.sizes[1]);
  SmeltMpsNode node = windowNode(task.window, sizes, wide, pooled);
  for (const SmeltMpsAxis& axis : {node.x, node.y}) {
    need(axis.padding < axis.size && axis.dilation == 1);
  }
  const bool isMaximum = task.mode == PoolingMode::Maximum;
  need(!isMaximum || !(isGradient || task.propagatesNan));
  node.includesPadding = task.mode == PoolingMode::AverageWithPadding;
  const Value input = plan.read(inputOf(layer));
  if (!isGradient) {
    node.method = isMaximum ? SmeltMpsMaxPooling : SmeltMpsAveragePooling;
    plan.write(pooled, plan.apply(node, {input}), layer.blend);
    return "MPS pooling";
  }
  // Only the source's shape matters, and cuDNN does not require the source.
  const Value source = unary(SmeltMpsBroadcast, plan.constant(0), shapeOf(wide));
  node.method = SmeltMpsAveragePoolingGradient;
  plan.write(wide, plan.apply(node, {input, source}), layer.blend);
  return "MPS pooling gradient";
}

const char* add(Plan& plan, const Activation& task) {
  const Layer& layer = task.layer;
  needSameShape(inputOf(layer), outputOf(layer));
  if (layer.dx.data) {
    plan.write(layer.dx, activationGradient(plan, task.function, layer), layer.blend);
    return "MPS activation gradient";
  }
  plan.write(layer.y, activate(task.function, plan.readInPlace(layer.x)), layer.blend);
  return "MPS activation";
}

const char* add(Plan& plan, const Softmax& task) {
  const Layer& layer = task.layer;
  needSameShape(inputOf(layer), outputOf(layer));
  const List shape = shapeOf(outputOf(layer));
  need(shape.size() >= 2);
  const List axes = axesFrom(1, task.isPerInstance ? shape.size() : 2);
  const Value input = plan.read(inputOf(layer));
  const auto sum = [&](Value value) { return unary(SmeltMpsSum, value, axes); };
  if (layer.dx.data) {
    // MPS's own gradient takes a "source", and does not say whether that is x or y.
    needSameShape(layer.y, layer.dy);
    const Value y = plan.read(layer.y);
    const Value dx = task.isLogarithm ? input - unary(SmeltMpsExponent, y) * sum(input)
                                      : y * (input - sum(input * y));
    plan.write(layer.dx, dx, layer.blend);
    return "MPS softmax gradient";
  }
  Value y = input;
  if (task.isLogarithm) {
    const Value shifted = input - unary(SmeltMpsMaximum, input, axes);
    y = shifted - unary(SmeltMpsLogarithm, sum(unary(SmeltMpsExponent, shifted)));
  } else if (task.isPerInstance) {
    const List rows = {shape[0], static_cast<int32_t>(elementsOf(layer.x) / shape[0])};
    y = unary(SmeltMpsReshape, unary(SmeltMpsSoftmax, unary(SmeltMpsReshape, input, rows), {1}),
              shape);
  } else {
    y = unary(SmeltMpsSoftmax, input, axes);
  }
  plan.write(layer.y, y, layer.blend);
  return "MPS softmax";
}

struct Statistics {
  Value mean;
  Value variance;
};

Statistics statisticsOf(Value x, const List& axes) {
  need(!axes.empty());
  const Value mean = unary(SmeltMpsMean, x, axes);
  return {mean, x.plan->apply(SmeltMpsVariance, {x, mean}, axes)};
}

Value inverseDeviation(Value variance, float epsilon) {
  Plan& plan = *variance.plan;
  return plan.constant(1) / unary(SmeltMpsSquareRoot, variance + plan.constant(epsilon));
}

const char* add(Plan& plan, const BatchNorm& task) {
  needSameShape(task.x, task.y);
  const List axes = repeatedAxes(task.scale, task.x);
  const Value x = plan.read(task.x);
  const auto [mean, variance] =
      task.isTraining ? statisticsOf(x, axes)
                      : Statistics{plan.read(task.runningMean), plan.read(task.runningVariance)};
  const Value y = plan.apply({.method = SmeltMpsNormalize, .value = task.epsilon},
                             {x, mean, variance, plan.read(task.scale), plan.read(task.bias)});
  plan.write(task.y, y, task.blend);
  if (!task.isTraining) return "MPS batch normalisation";

  const Blend running{task.factor, 1 - task.factor};
  if (task.runningMean.data) {
    // A node can be only one result, and `mean` may be saved too.
    plan.write(task.runningMean, mean * plan.constant(1), running);
  }
  if (task.runningVariance.data) {
    const int64_t count = elementsOf(task.x) / elementsOf(task.scale);
    const auto unbiased = static_cast<float>(static_cast<double>(count) / (count - 1));
    plan.write(task.runningVariance, variance * plan.constant(unbiased), running);
  }
  if (task.savedMean.data) plan.write(task.savedMean, mean);
  if (task.savedInverseDeviation.data)
    plan.write(task.savedInverseDeviation, inverseDeviation(variance, task.epsilon));
  return "MPS batch normalisation training";
}

/// MPS's own gradients take a variance, where cuDNN has saved the inverse deviation.
const char* add(Plan& plan, const BatchNormGradient& task) {
  needSameShape(task.x, task.dy);
  needSameShape(task.x, task.dx);
  const List axes = repeatedAxes(task.scale, task.x);
  need(!axes.empty());
  const Value x = plan.read(task.x);
  const Value dy = plan.read(task.dy);
  const auto [mean, inverse] = [&] {
    if (task.savedMean.data)
      return std::pair(plan.read(task.savedMean), plan.read(task.savedInverseDeviation));
    const Statistics batch = statisticsOf(x, axes);
    return std::pair(batch.mean, inverseDeviation(batch.variance, task.epsilon));
  }();
  const Value normal = (x - mean) * inverse;
  const Value biasGradient = unary(SmeltMpsSum, dy, axes);
  const Value scaleGradient = unary(SmeltMpsSum, dy * normal, axes);
  const int64_t count = elementsOf(task.x) / elementsOf(task.scale);
  const Value shared = (biasGradient + normal * scaleGradient) / plan.constant(count);
  plan.write(task.dx, plan.read(task.scale) * inverse * (dy - shared), task.blend);
  plan.write(task.scaleGradient, scaleGradient, task.parameterBlend);
  plan.write(task.biasGradient, biasGradient, task.parameterBlend);
  return "MPS batch normalisation gradient";
}

const char* add(Plan& plan, const Fft& task) {
  const bool isFromReal = task.from.type == Type::Float;
  const bool isToReal = task.to.type == Type::Float;
  const Tensor& complex = isToReal ? task.from : task.to;
  const Tensor& whole = isToReal ? task.to : task.from;
  need(complex.type == Type::ComplexFloat &&
       (whole.type == Type::Float || whole.type == complex.type));
  List shape = shapeOf(whole);
  need(shape.size() >= 2);
  const SmeltMpsNode node{.method = isFromReal ? SmeltMpsRealToHermitean
                                    : isToReal ? SmeltMpsHermiteanToReal
                                               : SmeltMpsFft,
                          .isInverse = task.isInverse,
                          .roundsToOdd = shape.back() % 2};
  if (isFromReal || isToReal) shape.back() = shape.back() / 2 + 1;
  need(shape == shapeOf(complex));
  plan.write(task.to, plan.apply(node, {plan.read(task.from)}, axesFrom(1, shape.size())));
  return "MPS FFT";
}

template <class Description, class... Others>
const char* addOneOf(Plan& plan, Operation operation, const void* description) {
  if (operation == Description::operation)
    return add(plan, *static_cast<const Description*>(description));
  if constexpr (sizeof...(Others) > 0) return addOneOf<Others...>(plan, operation, description);
  throw Declined();
}

}  // namespace

const char* addOperation(Plan& plan, Operation operation, const void* description) {
  need(routeOf(operation) != nullptr);
  return addOneOf<Gemm, Convolution, Add, Sum, Pooling, Activation, Softmax, BatchNorm,
                  BatchNormGradient, Fft>(plan, operation, description);
}

}  // namespace smelt::mps

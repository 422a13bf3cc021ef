// Matrix products, sliding windows, recurrent layers and Fourier transforms.
#include <algorithm>
#include <utility>

#include "libs/mps/mapping.h"
#include "libs/mps/planners.h"

namespace smelt::mps {
namespace {

/// About as many as a thread of an elementwise kernel has time for.
constexpr uint64_t productsPerThread = 64;

void needRightProduct(int64_t rows, int64_t columns, int64_t depth) {
  need(depth <= maxProductDepth && std::max(rows, columns) <= maxProductSide);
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

}  // namespace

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
  needRightProduct(gemm.d.sizes[1], gemm.d.sizes[2], depth);
  need(gemm.a.type != Type::ComplexFloat);
  const Value product = plan.apply(SmeltMpsProduct, {plan.read(gemm.a), plan.read(gemm.b)});
  writeWithEpilogue(product, gemm.blend, gemm.c, gemm.bias, gemm.function, gemm.d);
  plan.addCost(elementsOf(gemm.d) * depth / productsPerThread);
  return "MPS gemm";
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

const char* add(Plan& plan, const Recurrent& task) {
  const List shape = shapeOf(task.y);
  const int32_t steps = shape[0];
  const int32_t hidden = shape[2];
  const List state = {shape[1], hidden};
  const List bias = {shapeOf(task.inputWeights)[0]};
  const int64_t inputs = task.x.sizes[2];
  needRightProduct(int64_t{steps} * state[0], bias[0], std::max<int64_t>(inputs, hidden));
  const auto orZeros = [&](const Tensor& tensor, const List& sizes) {
    return tensor.data ? plan.read(tensor) : unary(SmeltMpsBroadcast, plan.constant(0), sizes);
  };
  const auto inOrder = [&](Value series) {
    return task.isReversed ? unary(SmeltMpsReverse, series, {0}) : series;
  };
  const auto writeLast = [&](const Tensor& tensor, Value series) {
    if (!tensor.data) return;
    const Value last = unary(SmeltMpsSlice, series, {0, steps - 1, 1});
    plan.write(tensor, unary(SmeltMpsReshape, last, state));
  };

  const Value x = inOrder(plan.read(task.x));
  const Value recurrent = plan.read(task.recurrentWeights);
  const Value weights = plan.read(task.inputWeights);
  const Value biases = orZeros(task.inputBias, bias) + orZeros(task.recurrentBias, bias);
  Value h = orZeros(task.hx, state);
  if (task.cell == Cell::Lstm) {
    const Value both =
        plan.apply(SmeltMpsLstm, {x, recurrent, weights, biases, h, orZeros(task.cx, state)});
    h = unary(SmeltMpsSlice, both, {2, 0, hidden});
    writeLast(task.cy, unary(SmeltMpsSlice, both, {2, hidden, hidden}));
  } else {
    h = plan.apply(task.cell == Cell::Relu ? SmeltMpsReluRnn : SmeltMpsTanhRnn,
                   {x, recurrent, weights, biases, h});
  }
  writeLast(task.hy, h);
  plan.write(task.y, inOrder(h));
  plan.addCost(int64_t{steps} * state[0] * bias[0] * (inputs + hidden) / productsPerThread);
  return "MPS recurrent layer";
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

}  // namespace smelt::mps

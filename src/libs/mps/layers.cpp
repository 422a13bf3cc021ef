// Operations that work element by element, or reduce.
#include <numbers>
#include <utility>

#include "libs/mps/planners.h"

namespace smelt::mps {
namespace {

/// a < b ? yes : no
Value ifLess(Value a, Value b, Value yes, Value no) {
  return a.plan->apply(SmeltMpsSelect, {a.plan->apply(SmeltMpsLess, {a, b}), yes, no});
}

Value activationGradient(Plan& plan, const Function& function, const Layer& layer) {
  const Value dy = plan.readInPlace(layer.dy);
  if (function.curve == Curve::Identity) return dy;
  const bool usesY = function.curve == Curve::Sigmoid || function.curve == Curve::Tanh ||
                     function.curve == Curve::Elu;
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
      return ifLess(zero, at, ifLess(plan.scalar(function.coefficient), at, zero, dy), zero);
    case Curve::Elu:
      return ifLess(at, zero, dy * (at + plan.scalar(function.coefficient)), dy);
    case Curve::Swish: {
      const Value scaled = at * plan.scalar(function.coefficient);
      const Value gate = unary(SmeltMpsSigmoid, scaled);
      return dy * gate * (one + scaled * (one - gate));
    }
    default:
      throw Declined();
  }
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

}  // namespace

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

const char* add(Plan& plan, const Add& task) {
  const bool repeats = !repeatedAxes(task.from, task.to).empty();
  const Value from = plan.readInPlace(task.from);
  plan.write(task.to, repeats ? unary(SmeltMpsBroadcast, from, shapeOf(task.to)) : from,
             task.blend);
  return "MPS add";
}

const char* add(Plan& plan, const Sum& task) {
  const List axes = repeatedAxes(task.to, task.from);
  const Value from = plan.read(task.from);
  // MPS does not say what reducing along no axis means.
  plan.write(task.to, axes.empty() ? from : unary(SmeltMpsSum, from, axes), task.blend);
  return "MPS sum";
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

}  // namespace smelt::mps

#include "libs/cudnn/entry.h"
#include "libs/cudnn/network.h"

namespace smelt::cudnn {

Tensor Matrix::in(const Tensor& weights) const {
  if (!exists()) return {};
  return Tensor(Layout::packed(weights.type, {rows, columns}), weights.data).shifted(offset);
}

namespace {

/// Returns the number of weights.
int64_t place(const Network& n, std::vector<LayerWeights>& layers) {
  int64_t count = 0;
  const auto next = [&](bool exists, int rows, int columns) {
    const Matrix matrix{count, rows, exists ? columns : 0};
    count += static_cast<int64_t>(rows) * matrix.columns;
    if (count > INT32_MAX) unsupported("2^31 weights or more");
    return matrix;
  };
  const int units = n.gates() * n.hidden;
  for (int i = 0; i < n.pseudoLayers(); i++) {
    const int layer = i / n.directions();
    layers.push_back(
        {next(layer > 0 || n.inputMode == CUDNN_LINEAR_INPUT, units, n.inputsOf(layer)),
         next(true, units, n.outputs), next(n.projects(), n.outputs, n.hidden)});
  }
  const bool hasBoth = n.biasMode == CUDNN_RNN_DOUBLE_BIAS;
  for (LayerWeights& layer : layers) {
    layer.inputBias = next(hasBoth || n.biasMode == CUDNN_RNN_SINGLE_INP_BIAS, 1, units);
    layer.recurrentBias = next(hasBoth || n.biasMode == CUDNN_RNN_SINGLE_REC_BIAS, 1, units);
  }
  return count;
}

LayerWeights weightsOf(const Network& n, int pseudoLayer, int linearLayer) {
  require(pseudoLayer >= 0 && pseudoLayer < n.pseudoLayers() && linearLayer >= 0);
  return n.weights()[pseudoLayer];
}

}  // namespace

std::vector<LayerWeights> Network::weights() const {
  std::vector<LayerWeights> all;
  place(*this, all);
  return all;
}

Layout Network::weightSpace() const {
  std::vector<LayerWeights> all;
  return Layout::packed(type, {static_cast<int>(place(*this, all))});
}

Matrix Network::matrixOf(int pseudoLayer, int linearLayer) const {
  const LayerWeights layer = weightsOf(*this, pseudoLayer, linearLayer);
  if (linearLayer >= 2 * gates()) return linearLayer == 2 * gates() ? layer.projection : Matrix();
  const Matrix& all = linearLayer < gates() ? layer.input : layer.recurrent;
  return {all.offset + linearLayer % gates() * hidden * all.columns, hidden, all.columns};
}

Matrix Network::biasOf(int pseudoLayer, int linearLayer) const {
  const LayerWeights layer = weightsOf(*this, pseudoLayer, linearLayer);
  const Matrix& all = linearLayer < gates() ? layer.inputBias : layer.recurrentBias;
  if (linearLayer >= 2 * gates() || !all.exists()) return {};
  return {all.offset + linearLayer % gates() * hidden, hidden, 1};
}

void Network::check() const {
  upTo(CUDNN_RNN_ALGO_PERSIST_STATIC_SMALL_H, algorithm);
  upTo(CUDNN_GRU, cell);
  upTo(CUDNN_RNN_SINGLE_REC_BIAS, biasMode);
  upTo(CUDNN_BIDIRECTIONAL, direction);
  upTo(CUDNN_SKIP_INPUT, inputMode);
  upTo(CUDNN_FMA_MATH, mathType);
  require(inputs > 0 && hidden > 0 && outputs > 0 && layers > 0);
  supported(Layout::packed(validType(type), {gates(), hidden}));
  if (computeType != type && computeType != computeTypeOf(type))
    unsupported("this compute type for such data");
  if (outputs > hidden) unsupported("a projection to more than the hidden size");
  if (projects() && cell != CUDNN_LSTM) unsupported("a projection of other cells than LSTM");
}

}  // namespace smelt::cudnn

// A recurrent network: what describes it, where its weights lie, and its three passes.
#pragma once

#include <vector>

#include "libs/cudnn/dropout.h"
#include "libs/cudnn/entry.h"

namespace smelt::cudnn {

/// A part of the weights. One that the network lacks has no columns.
struct Matrix {
  int64_t offset = 0;
  int rows = 0, columns = 0;

  bool exists() const { return columns != 0; }
  /// Absent if the matrix does not exist.
  Tensor in(const Tensor& weights) const;

  /// Tells a program where the matrix is. If `weights` is null, its address is its offset.
  template <class Descriptor>
  void describe(const void* weights, cudnnDataType_t type, Descriptor* descriptor,
                void** address) const {
    put(descriptor, Descriptor{exists() ? Layout::packed(type, {1, rows, columns}) : Layout{type}});
    const uintptr_t first = reinterpret_cast<uintptr_t>(weights) + offset * bytesOf(type);
    put(address, exists() ? reinterpret_cast<void*>(first) : nullptr);
  }
};

/// Of one layer in one direction. The gates' rows follow one another, and a bias is one row.
struct LayerWeights {
  Matrix input, recurrent, projection, inputBias{}, recurrentBias{};
};

struct Network {
  cudnnRNNAlgo_t algorithm = CUDNN_RNN_ALGO_STANDARD;
  cudnnRNNMode_t cell = CUDNN_RNN_RELU;
  cudnnRNNBiasMode_t biasMode = CUDNN_RNN_DOUBLE_BIAS;
  cudnnDirectionMode_t direction = CUDNN_UNIDIRECTIONAL;
  cudnnRNNInputMode_t inputMode = CUDNN_LINEAR_INPUT;
  cudnnDataType_t type = CUDNN_DATA_FLOAT, computeType = CUDNN_DATA_FLOAT;
  cudnnMathType_t mathType = CUDNN_DEFAULT_MATH;
  int inputs = 0, hidden = 0;
  int outputs = 0;  ///< Of each direction. It is less than `hidden` if the network projects.
  int layers = 0;
  Dropout* dropout = nullptr;
  uint32_t flags = 0;

  cudnnRNNClipMode_t clipMode = CUDNN_RNN_CLIP_NONE;
  cudnnNanPropagation_t clipNans = CUDNN_PROPAGATE_NAN;
  double lowestCell = 0, highestCell = 0;

  int directions() const { return direction == CUDNN_BIDIRECTIONAL ? 2 : 1; }
  int gates() const { return cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1; }
  bool projects() const { return outputs != hidden; }
  /// A *pseudo-layer* is one direction of one layer.
  int pseudoLayers() const { return layers * directions(); }
  int inputsOf(int layer) const { return layer == 0 ? inputs : directions() * outputs; }

  /// As NVIDIA's lie, so that saved weights carry over: all matrices, and then all biases.
  std::vector<LayerWeights> weights() const;
  Layout weightSpace() const;

  /// The matrix or the bias of a *linear layer*: a gate's input, then its state, then the
  /// projection.
  Matrix matrixOf(int pseudoLayer, int linearLayer) const;
  Matrix biasOf(int pseudoLayer, int linearLayer) const;

  /// Fails unless the kernels can run such a network.
  void check() const;
};

/// What a descriptor says of a batch of sequences.
struct SequenceLayout {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnRNNDataLayout_t order = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
  int steps = 0, width = 0;
  std::vector<int> lengths;
  bool fillsPadding = false;
  double padding = 0;

  int batch() const { return static_cast<int>(lengths.size()); }
};

struct Space {
  const void* data;
  size_t bytes;
};

struct SpaceSizes {
  size_t workspace, reserve;
};

SpaceSizes spaceSizes(const Network& network, const SequenceLayout& x, bool isTraining);

/// What every pass is given.
struct NetworkCall {
  const Network& network;
  const SequenceLayout &x, &y;
  Space weights, workspace, reserve;
  cudaStream_t stream;
};

/// Optional. Without data it needs no descriptor.
struct State {
  cudnnTensorDescriptor_t descriptor;
  const void* data;
};

/// The inputs and outputs, or their gradients.
struct Signals {
  const void *x, *y;
  State hx, hy, cx, cy;
};

void runForward(const NetworkCall& call, bool isTraining, const Signals& values);

/// It leaves the gates' gradients in the reserve, in place of their values.
void runBackwardData(const NetworkCall& call, const Signals& gradients);

/// The call's `weights` are their gradients, which are set if `beta` is 0 and added to if it is 1.
void runBackwardWeights(const NetworkCall& call, const State& hx, double beta);

}  // namespace smelt::cudnn

// NOLINTBEGIN(readability-identifier-naming): cudnn.h names these.
struct cudnnRNNStruct : smelt::cudnn::Network {};
struct cudnnRNNDataStruct : smelt::cudnn::SequenceLayout {};
// NOLINTEND(readability-identifier-naming)

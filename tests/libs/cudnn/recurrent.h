// The sweep's recurrent networks.
#pragma once

#include <functional>

#include "layers.h"

struct NetworkChoices {
  Type type = floatType;
  cudnnRNNMode_t cell = CUDNN_LSTM;
  cudnnRNNBiasMode_t bias = CUDNN_RNN_DOUBLE_BIAS;
  cudnnRNNInputMode_t input = CUDNN_LINEAR_INPUT;
  cudnnRNNDataLayout_t layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
  int directions = 1, layers = 2, inputs = 3, hidden = 4, projected = 4, steps = 3;
  Sizes lengths = {3, 2};
  float dropout = 0;
};

struct Network : NetworkChoices {
  DropoutDescriptor dropoutDesc;
  RNNDescriptor rnn;
  RNNDataDescriptor xDesc, yDesc;
  int batch = static_cast<int>(lengths.size());
  Tensor hx, cx;
  size_t weightBytes = 0, workspaceBytes = 0, reserveBytes = 0;
  Array deviceLengths, x, y, w, dx, dy, dw, hy, cy, dhx, dcx, dhy, dcy;
  void *workspace = nullptr, *reserve = nullptr;

  Network(Case& c, const NetworkChoices& choices)
      : NetworkChoices(choices),
        dropoutDesc(seededDropout(c, dropout)),
        hx(c, type, {layers * directions, batch, projected}),
        cx(c, type, {layers * directions, batch, hidden}) {
    must(cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, cell, bias,
                                  static_cast<cudnnDirectionMode_t>(directions - 1), input, type.id,
                                  computeType(type).id, CUDNN_DEFAULT_MATH, inputs, hidden,
                                  projected, layers, dropoutDesc, CUDNN_RNN_PADDED_IO_ENABLED));
    describe(xDesc, inputs, 0.5);
    describe(yDesc, projected * directions, -2);
    must(cudnnGetRNNWeightSpaceSize(dnn(), rnn, &weightBytes));
    deviceLengths = c.array(CUDA_R_32I, {lengths.begin(), lengths.end()});
    const auto fill = [&](std::initializer_list<Array*> arrays, size_t count, double limit) {
      for (Array* array : arrays) *array = c.randomArray(type.element, count, -limit, limit);
    };
    fill({&x, &dx}, steps * batch * inputs, 1);
    fill({&y, &dy}, steps * batch * projected * directions, 1);
    fill({&hy, &dhx, &dhy}, hx.span, 1);
    fill({&cy, &dcx, &dcy}, cx.span, 1);
    fill({&w, &dw}, weightBytes / sweep::bytesOf(type.element), 1 / std::sqrt(hidden));
  }

  void describe(const RNNDataDescriptor& data, int width, double padding) const {
    std::vector<char> fill = sweep::encode(type.element, {padding});
    must(cudnnSetRNNDataDescriptor(data, type.id, layout, steps, batch, width, lengths.data(),
                                   fill.data()));
  }
  void allocate(Case& c, cudnnForwardMode_t mode) {
    must(cudnnGetRNNTempSpaceSizes(dnn(), rnn, mode, xDesc, &workspaceBytes, &reserveBytes));
    workspace = c.allocate(workspaceBytes);
    reserve = reserveBytes == 0 ? nullptr : c.allocate(reserveBytes);
  }
  cudnnStatus_t forward(cudnnForwardMode_t mode) const {
    return cudnnRNNForward(dnn(), rnn, mode, deviceLengths, xDesc, x, yDesc, y, hx.desc, hx.data,
                           hy, cx.desc, cx.data, cy, weightBytes, w, workspaceBytes, workspace,
                           reserveBytes, reserve);
  }
  cudnnStatus_t backwardData() const {
    return cudnnRNNBackwardData_v8(dnn(), rnn, deviceLengths, yDesc, y, dy, xDesc, dx, hx.desc,
                                   hx.data, dhy, dhx, cx.desc, cx.data, dcy, dcx, weightBytes, w,
                                   workspaceBytes, workspace, reserveBytes, reserve);
  }
  cudnnStatus_t backwardWeights(cudnnWgradMode_t mode = CUDNN_WGRAD_MODE_ADD) const {
    return cudnnRNNBackwardWeights_v8(dnn(), rnn, mode, deviceLengths, xDesc, x, hx.desc, hx.data,
                                      yDesc, y, weightBytes, dw, workspaceBytes, workspace,
                                      reserveBytes, reserve);
  }
};

inline NetworkChoices chooseNetwork(Case& c) {
  NetworkChoices n;
  n.type = chooseType(c, false);
  n.cell = static_cast<cudnnRNNMode_t>((c.number + 2) % 4);
  // In half, rounding decides on which side of a ReLU's corner a sum falls.
  if (n.cell == CUDNN_RNN_RELU && n.type.id == CUDNN_DATA_HALF) n.cell = CUDNN_RNN_TANH;
  c.note("cell", n.cell);
  n.bias = static_cast<cudnnRNNBiasMode_t>(c.choose("bias", {0, 1, 2, 2, 3}));
  n.input = static_cast<cudnnRNNInputMode_t>(c.choose("skip", {0, 0, 0, 1}));
  n.layout = static_cast<cudnnRNNDataLayout_t>(c.choose("layout", 0, 2));
  n.directions = c.choose("directions", 1, 2);
  n.layers = c.choose("layers", 1, 3);
  n.hidden = c.choose("hidden", 2, c.number < 30 ? 9 : 70);
  n.inputs = n.input == CUDNN_SKIP_INPUT ? n.hidden : c.choose("inputs", 1, 12);
  const bool projects = n.cell == CUDNN_LSTM && c.choose("projects", 0, 1) != 0;
  n.projected = projects ? c.choose("projected", 1, n.hidden - 1) : n.hidden;
  n.steps = c.choose("steps", 1, 5);
  n.lengths.assign(c.choose("batch", 1, 6), n.steps);
  for (size_t i = 1; i < n.lengths.size(); i++) n.lengths[i] = c.choose("length", 1, n.steps);
  if (n.layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED) {
    std::sort(n.lengths.begin(), n.lengths.end(), std::greater<>());
  }
  return n;
}

/// For a matrix and its bias: the offset in the weights or -1, the rank, and the two last sizes.
inline std::vector<double> placesOf(const Network& n, int pseudoLayer, int linearLayer) {
  const TensorDescriptor descs[2];
  void* addresses[2] = {};
  std::vector<double> places = {static_cast<double>(
      cudnnGetRNNWeightParams(dnn(), n.rnn, pseudoLayer, n.weightBytes, n.w, linearLayer, descs[0],
                              &addresses[0], descs[1], &addresses[1]))};
  for (int i = 0; i < 2; i++) {
    cudnnDataType_t type{};
    int rank = 0, sizes[3] = {}, strides[3] = {};
    if (addresses[i]) must(cudnnGetTensorNdDescriptor(descs[i], 3, &type, &rank, sizes, strides));
    const char* address = static_cast<char*>(addresses[i]);
    places.push_back(address ? static_cast<double>(address - static_cast<char*>(n.w.data)) : -1);
    places.insert(places.end(), {1.0 * rank, 1.0 * sizes[1], 1.0 * sizes[2]});
  }
  return places;
}

inline void placeWeights(Case& c) {
  const Network n(c, chooseNetwork(c));
  const int gates = n.cell == CUDNN_LSTM ? 4 : n.cell == CUDNN_GRU ? 3 : 1;
  c.exact(static_cast<long long>(n.weightBytes));
  for (const int pseudoLayer : {0, n.layers * n.directions - 1}) {
    for (const int linearLayer : {0, 2 * gates - 1, 2 * gates}) {
      for (const double place : placesOf(n, pseudoLayer, linearLayer)) c.exact(std::lround(place));
    }
  }
}

inline void recur(Case& c) {
  Network n(c, chooseNetwork(c));
  if (n.cell == CUDNN_LSTM && c.choose("clips", {0, 0, 1})) {
    c.exact(cudnnRNNSetClip_v9(n.rnn, CUDNN_RNN_CLIP_MINMAX, -0.25, 0.5));
  }
  if (c.choose("stateless", {0, 0, 0, 1})) n.hx.data = n.cx.data = n.dhy = n.dcy = Array{};
  const auto show = [&](cudnnStatus_t status, std::initializer_list<Array> results) {
    c.exact(status);
    for (const Array& result : results) c.close(result, 2 * n.type.tolerance);
  };
  for (const auto mode : {CUDNN_FWD_MODE_INFERENCE, CUDNN_FWD_MODE_TRAINING}) {
    n.allocate(c, mode);
    show(n.forward(mode), {n.y, n.hy, n.cy});
  }
  show(n.backwardData(), {n.dx, n.dhx, n.dcx});
  show(n.backwardWeights(), {n.dw});
}

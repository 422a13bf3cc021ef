// The recurrent networks' entry points of versions 8 and 9. Every algorithm runs the same way, and
// the sequences' lengths come from their descriptor.
#include <cuda_bf16.h>

#include "libs/cudnn/entry.h"
#include "libs/cudnn/network.h"

using namespace smelt::cudnn;

namespace {

const Network& networkOf(cudnnRNNDescriptor_t rnn) {
  require(given(rnn).layers != 0);
  return *rnn;
}

const SequenceLayout& sequencesOf(cudnnRNNDataDescriptor_t data) {
  require(given(data).steps != 0);
  return *data;
}

void checkLengths(const SequenceLayout& sequences) {
  const bool isPacked = sequences.order == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
  require(!isPacked || sequences.lengths[0] == sequences.steps);
  int most = sequences.steps;
  for (const int length : sequences.lengths) {
    require(length >= (isPacked ? 1 : 0) && length <= most);
    if (isPacked) most = length;
  }
}

void setClip(Network& network, cudnnRNNClipMode_t mode, double low, double high) {
  require(upTo(CUDNN_RNN_CLIP_MINMAX, mode) == CUDNN_RNN_CLIP_NONE || low <= high);
  network.clipMode = mode;
  network.lowestCell = low;
  network.highestCell = high;
}

void putElement(void* element, cudnnDataType_t type, double value) {
  if (type == CUDNN_DATA_DOUBLE) put(static_cast<double*>(element), value);
  if (type == CUDNN_DATA_FLOAT) put(static_cast<float*>(element), value);
  if (type == CUDNN_DATA_HALF) put(static_cast<__half*>(element), value);
  if (type == CUDNN_DATA_BFLOAT16) put(static_cast<__nv_bfloat16*>(element), value);
}

}  // namespace

SMELT_CUDNN_DESCRIPTOR(RNN)

cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t algorithm,
                                       cudnnRNNMode_t cell, cudnnRNNBiasMode_t biasMode,
                                       cudnnDirectionMode_t direction,
                                       cudnnRNNInputMode_t inputMode, cudnnDataType_t type,
                                       cudnnDataType_t computeType, cudnnMathType_t mathType,
                                       int inputSize, int hiddenSize, int projectionSize,
                                       int layers, cudnnDropoutDescriptor_t dropout,
                                       uint32_t flags) {
  return answer(__func__, [&] {
    const Network network{algorithm,      cell,        biasMode, direction, inputMode,
                          type,           computeType, mathType, inputSize, hiddenSize,
                          projectionSize, layers,      dropout,  flags};
    network.check();
    given(rnn) = {network};
  });
}

cudnnStatus_t cudnnGetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t* algorithm,
                                       cudnnRNNMode_t* cell, cudnnRNNBiasMode_t* biasMode,
                                       cudnnDirectionMode_t* direction,
                                       cudnnRNNInputMode_t* inputMode, cudnnDataType_t* type,
                                       cudnnDataType_t* computeType, cudnnMathType_t* mathType,
                                       int* inputSize, int* hiddenSize, int* projectionSize,
                                       int* layers, cudnnDropoutDescriptor_t* dropout,
                                       uint32_t* flags) {
  return answer(__func__, [&] {
    const Network& network = networkOf(rnn);
    put(algorithm, network.algorithm);
    put(cell, network.cell);
    put(biasMode, network.biasMode);
    put(direction, network.direction);
    put(inputMode, network.inputMode);
    put(type, network.type);
    put(computeType, network.computeType);
    put(mathType, network.mathType);
    put(inputSize, network.inputs);
    put(hiddenSize, network.hidden);
    put(projectionSize, network.outputs);
    put(layers, network.layers);
    put(dropout, network.dropout);
    put(flags, network.flags);
  });
}

cudnnStatus_t cudnnRNNSetClip_v8(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t mode,
                                 cudnnNanPropagation_t nans, double low, double high) {
  return answer(__func__, [&] {
    setClip(given(rnn), mode, low, high);
    rnn->clipNans = upTo(CUDNN_PROPAGATE_NAN, nans);
  });
}

cudnnStatus_t cudnnRNNGetClip_v8(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t* mode,
                                 cudnnNanPropagation_t* nans, double* low, double* high) {
  return answer(__func__, [&] {
    put(mode, given(rnn).clipMode);
    put(nans, rnn->clipNans);
    put(low, rnn->lowestCell);
    put(high, rnn->highestCell);
  });
}

cudnnStatus_t cudnnRNNSetClip_v9(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t mode, double low,
                                 double high) {
  return answer(__func__, [&] { setClip(given(rnn), mode, low, high); });
}

cudnnStatus_t cudnnRNNGetClip_v9(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t* mode, double* low,
                                 double* high) {
  return cudnnRNNGetClip_v8(rnn, mode, nullptr, low, high);
}

cudnnStatus_t cudnnBuildRNNDynamic(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int batch) {
  return answer(__func__,
                [&] { require(handle != nullptr && networkOf(rnn).layers > 0 && batch > 0); });
}

SMELT_CUDNN_DESCRIPTOR(RNNData)

cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataDescriptor_t data, cudnnDataType_t type,
                                        cudnnRNNDataLayout_t layout, int steps, int batch,
                                        int width, const int* lengths, void* paddingFill) {
  return answer(__func__, [&] {
    require(steps > 0 && batch > 0 && width > 0 && lengths != nullptr);
    supported(Layout::packed(validType(type), {steps, batch, width}));
    SequenceLayout sequences{type,
                             upTo(CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, layout),
                             steps,
                             width,
                             {lengths, lengths + batch},
                             paddingFill != nullptr,
                             paddingFill != nullptr ? valueOf(paddingFill, type) : 0};
    checkLengths(sequences);
    given(data) = {std::move(sequences)};
  });
}

cudnnStatus_t cudnnGetRNNDataDescriptor(cudnnRNNDataDescriptor_t data, cudnnDataType_t* type,
                                        cudnnRNNDataLayout_t* layout, int* steps, int* batch,
                                        int* width, int capacity, int* lengths, void* paddingFill) {
  return answer(__func__, [&] {
    const SequenceLayout& sequences = sequencesOf(data);
    put(type, sequences.type);
    put(layout, sequences.order);
    put(steps, sequences.steps);
    put(batch, sequences.batch());
    put(width, sequences.width);
    putSome(lengths, capacity, sequences.lengths.data(), sequences.batch());
    putElement(paddingFill, sequences.type, sequences.padding);
  });
}

cudnnStatus_t cudnnGetRNNWeightSpaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                         size_t* bytes) {
  return answer(__func__, [&] {
    require(handle != nullptr);
    given(bytes) = networkOf(rnn).weightSpace().bytes();
  });
}

cudnnStatus_t cudnnGetRNNWeightParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                      int pseudoLayer, size_t weightBytes, const void* weights,
                                      int linearLayer, cudnnTensorDescriptor_t matrixDesc,
                                      void** matrix, cudnnTensorDescriptor_t biasDesc,
                                      void** bias) {
  return answer(__func__, [&] {
    const Network& network = networkOf(rnn);
    require(handle != nullptr && weightBytes >= network.weightSpace().bytes());
    network.matrixOf(pseudoLayer, linearLayer).describe(weights, network.type, matrixDesc, matrix);
    network.biasOf(pseudoLayer, linearLayer).describe(weights, network.type, biasDesc, bias);
  });
}

cudnnStatus_t cudnnGetRNNTempSpaceSizes(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                        cudnnForwardMode_t mode, cudnnRNNDataDescriptor_t xDesc,
                                        size_t* workspaceBytes, size_t* reserveBytes) {
  return answer(__func__, [&] {
    require(handle != nullptr);
    const bool isTraining = upTo(CUDNN_FWD_MODE_TRAINING, mode) == CUDNN_FWD_MODE_TRAINING;
    const SpaceSizes sizes = spaceSizes(networkOf(rnn), sequencesOf(xDesc), isTraining);
    put(workspaceBytes, sizes.workspace);
    put(reserveBytes, sizes.reserve);
  });
}

cudnnStatus_t cudnnRNNForward(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                              cudnnForwardMode_t mode, const int* deviceLengths,
                              cudnnRNNDataDescriptor_t xDesc, const void* x,
                              cudnnRNNDataDescriptor_t yDesc, void* y,
                              cudnnTensorDescriptor_t hDesc, const void* hx, void* hy,
                              cudnnTensorDescriptor_t cDesc, const void* cx, void* cy,
                              size_t weightBytes, const void* weights, size_t workspaceBytes,
                              void* workspace, size_t reserveBytes, void* reserve) {
  return answer(__func__, [&] {
    const NetworkCall call{
        networkOf(rnn),         sequencesOf(xDesc),          sequencesOf(yDesc),
        {weights, weightBytes}, {workspace, workspaceBytes}, {reserve, reserveBytes},
        streamOf(handle)};
    const Signals values{x, y, {hDesc, hx}, {hDesc, hy}, {cDesc, cx}, {cDesc, cy}};
    runForward(call, upTo(CUDNN_FWD_MODE_TRAINING, mode) == CUDNN_FWD_MODE_TRAINING, values);
  });
}

cudnnStatus_t cudnnRNNBackwardData_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                      const int* deviceLengths, cudnnRNNDataDescriptor_t yDesc,
                                      const void* y, const void* dy, cudnnRNNDataDescriptor_t xDesc,
                                      void* dx, cudnnTensorDescriptor_t hDesc, const void* hx,
                                      const void* dhy, void* dhx, cudnnTensorDescriptor_t cDesc,
                                      const void* cx, const void* dcy, void* dcx,
                                      size_t weightBytes, const void* weights,
                                      size_t workspaceBytes, void* workspace, size_t reserveBytes,
                                      void* reserve) {
  return answer(__func__, [&] {
    const NetworkCall call{
        networkOf(rnn),         sequencesOf(xDesc),          sequencesOf(yDesc),
        {weights, weightBytes}, {workspace, workspaceBytes}, {reserve, reserveBytes},
        streamOf(handle)};
    runBackwardData(call, {dx, dy, {hDesc, dhx}, {hDesc, dhy}, {cDesc, dcx}, {cDesc, dcy}});
  });
}

cudnnStatus_t cudnnRNNBackwardWeights_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                         cudnnWgradMode_t mode, const int* deviceLengths,
                                         cudnnRNNDataDescriptor_t xDesc, const void* x,
                                         cudnnTensorDescriptor_t hDesc, const void* hx,
                                         cudnnRNNDataDescriptor_t yDesc, const void* y,
                                         size_t weightBytes, void* dWeights, size_t workspaceBytes,
                                         void* workspace, size_t reserveBytes, void* reserve) {
  return answer(__func__, [&] {
    const NetworkCall call{
        networkOf(rnn),          sequencesOf(xDesc),          sequencesOf(yDesc),
        {dWeights, weightBytes}, {workspace, workspaceBytes}, {reserve, reserveBytes},
        streamOf(handle)};
    require(x != nullptr && y != nullptr);
    runBackwardWeights(call, {hDesc, hx},
                       upTo(CUDNN_WGRAD_MODE_SET, mode) == CUDNN_WGRAD_MODE_ADD ? 1 : 0);
  });
}
